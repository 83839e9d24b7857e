// Halfspace depth (Tukey 1975), as a count: the fewest rows in a closed halfspace that holds the
// query. Rows equal to the query lie in every such halfspace.
#pragma once

#include <vector>

#include "exact/column.hpp"

namespace leadline {

std::vector<Index> halfspace_counts(const Table& table, const Queries& queries);

// Of the table's own rows.
std::vector<Index> halfspace_counts(const Table& table);

}  // namespace leadline
