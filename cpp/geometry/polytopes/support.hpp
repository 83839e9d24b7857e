// From a direction to a hyperplane through d sites that has few rows beyond it.
//
// The hyperplane first moves along the direction as far as it can. Then it turns about the sites
// that it has met until it meets another, d - 1 times, with no site passing through it. O(n d²)
// time. Ties: it stops at the first of the sites that it meets together; the others cost a turn of
// 0.
#pragma once

#include "geometry/polytopes/plane.hpp"

namespace leadline::polytopes {

// The weight of the sites strictly outside.
Index weight_outside(const Chart& chart, const Plane& plane);

// A plane with less than `weight` strictly outside, where 0 < weight <= the number of rows. The
// form gives a direction, in which the sites as far as `point`, or farther, must weigh less than
// that. The point will be strictly outside.
Plane supporting_plane(const Chart& chart, IntegerVector form, const IntegerVector& point,
                       Index weight);

}  // namespace leadline::polytopes
