// Exact halfspace depth in the plane, for many queries.
//
// 1. Screening (screening.hpp) tries K arcs of directions for all queries at once. It leaves each
//    query an upper bound, and the few arcs in which a halfplane might hold fewer rows.
// 2. Queries with like arcs and heights are grouped. A group drops the rows that stay on one side
//    of all its queries throughout its arcs, and its halves go on from what is left.
// 3. Each query finishes exactly on its group's rows (arc_search.hpp).
//
// Invariant: floats only discard what their error bounds show cannot matter.
// Expected O(n) time a query on any data. Where the count is smooth in the direction, about n / √K
// rows reach step 3, so that the depths of all n rows take O(n^(5/3)). O(n + m) memory a thread.
#pragma once

#include <vector>

#include "geometry/sites.hpp"

namespace leadline::planar {

std::vector<Index> halfplane_counts(const Sites& sites, const Queries& queries);

}  // namespace leadline::planar
