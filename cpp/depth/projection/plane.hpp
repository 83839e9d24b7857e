// Exact outlyingness in the plane: the largest value over the directions of breakpoints.hpp.
//
// Each direction gives the absolute value of an affine function of the query. A tree over them
// holds float bounds, which rule out all but the largest and its near ties. Those are evaluated
// exactly.
#pragma once

#include <vector>

#include "exact/column.hpp"

namespace leadline::projection {

// The exact values, rounded. The rows must not lie on one line. No queries stand for the rows.
std::vector<double> in_plane(const Table& table, const Queries* queries);

}  // namespace leadline::projection
