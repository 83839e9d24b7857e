// Convex hulls by the monotone chain (Andrew 1979), in expected O(n) time with exact/ordering.hpp.
#pragma once

#include <vector>

#include "geometry/plane.hpp"

namespace leadline::regions {

// The vertices, counterclockwise from the lexicographically least. None is repeated, and none lies
// between two others.
std::vector<Index> convex_hull(const Plane& points);

}  // namespace leadline::regions
