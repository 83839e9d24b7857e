// Rows in lexicographic order, and repeated rows merged.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "exact/column.hpp"

namespace leadline {

using TieVisitor = std::function<void(std::span<Index>)>;

// The rows by their first column, then their second, and so on; equal rows stay in their order.
// Calls on_tie, if given, on each group of equal rows. Expected O(n) time for each column.
std::vector<Index> lexicographic_order(const std::vector<const Numbers*>& columns,
                                       const TieVisitor& on_tie = {});

// The distinct rows of a table, in lexicographic order.
struct Sites {
  explicit Sites(const Table& rows);

  Table table;
  std::vector<Index> weights;  // the number of rows at each site
  std::vector<Index> site_of_row;
};

}  // namespace leadline
