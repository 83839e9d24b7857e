// Halfspace depth in any dimension, one query at a time.
//
// A call is refused with std::invalid_argument, before the long part of its work, if a query would
// take hours, or all of them days. That depends on the dimension and on the counts, for which quick
// bounds stand in.
#pragma once

#include <cmath>
#include <vector>

#include "geometry/direction_search.hpp"
#include "geometry/sites.hpp"

namespace leadline {

// Best on sites that span their space: see flat_reduction.hpp.
std::vector<Index> counts_by_search(const Sites& sites, const Queries& queries);

std::vector<Index> counts_by_recursion(const Sites& sites, const Queries& queries);

// Bounds on each count, at most `tolerance` apart unless time runs out. The time is for the whole
// call, but each query gets at least one direction. Directions are in the user's units.
std::vector<WeightBounds> halfspace_bounds(const Table& table, const Queries& queries,
                                           Index tolerance = 0, double seconds = HUGE_VAL);

}  // namespace leadline
