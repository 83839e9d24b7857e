// Exact directions against all rows, with floats for those far from the boundary.
#pragma once

#include <span>
#include <vector>

#include "geometry/search/frame.hpp"
#include "geometry/search/recursion.hpp"

namespace leadline::search {

// The rows' heights along a direction, times a positive factor, each within the rows' margin.
std::vector<float> heights_along(const Rows& rows, const Direction& direction);

// A direction in the cube [-1, 1]^d, to far within the rows' leeway.
Direction as_integers(std::span<const float> direction);

// Turns a direction, within the rows' leeway, until no row is on its boundary. The others stay on
// their sides.
Halfspace halfspace_near(const Frame& frame, Direction direction);

}  // namespace leadline::search
