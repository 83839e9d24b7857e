#include "geometry/sites.hpp"

#include <algorithm>

#include "exact/ordering.hpp"

namespace leadline {
namespace {

void sort_rows(std::span<Index> rows, std::span<const Numbers* const> columns,
               const TieVisitor& on_tie) {
  if (columns.empty()) {
    if (!std::ranges::is_sorted(rows)) std::ranges::sort(rows);
    if (on_tie) on_tie(rows);
    return;
  }
  const Numbers& column = *columns.front();
  sort_exactly(
      rows, [&](Index row, Index pivot) { return column.difference(row, pivot); },
      [&](std::span<Index> tied) { sort_rows(tied, columns.subspan(1), on_tie); });
}

}  // namespace

std::vector<Index> lexicographic_order(const std::vector<const Numbers*>& columns,
                                       const TieVisitor& on_tie) {
  std::vector<Index> order = identity_order(columns.at(0)->size());
  sort_rows(order, columns, on_tie);
  return order;
}

Sites::Sites(const Table& rows) : site_of_row(rows.at(0).size()) {
  std::vector<const Numbers*> columns;
  for (const Column& column : rows) columns.push_back(&column.values);
  std::vector<bool> is_repeat(site_of_row.size());
  const auto order = lexicographic_order(columns, [&](std::span<Index> equal) {
    for (const Index row : equal.subspan(1)) is_repeat[row] = true;
  });

  std::vector<Index> first_rows;
  for (const Index row : order) {
    if (!is_repeat[row]) {
      first_rows.push_back(row);
      weights.push_back(0);
    }
    ++weights.back();
    site_of_row[row] = static_cast<Index>(first_rows.size() - 1);
  }
  for (const Column& column : rows) table.push_back(column.take(first_rows));
}

}  // namespace leadline
