// The thinnest strip that holds h points, by branch and bound on slabs of the dual (Mount,
// Netanyahu, Romanik, Silverman and Wu 2007).
//
// A *window* is a pair of levels h - 1 apart. Join the t-th lowest points of a slab's two walls by
// a segment, for each t. A line whose ranks at both walls are at most t stays under segment t, so
// counting such lines traps each level between two segments, and bounds each window's height from
// below by the gap between two segments at a wall. Windows that cannot win are dropped, then the
// lines that cannot touch a remaining window, and the slab is cut at a random crossing.
//
// Invariant: the winning strip has been offered, or is a window of an open slab that has kept all
// lines through its edges. About O(n log² n) time if one strip stands out, and O(n² log n) at
// worst. Memory is O(n) for the queue, plus one slab for each level of recursion once that is full.
// Ties: those of BestStrip. Bounds are compared exactly.
#pragma once

#include "geometry/slab.hpp"
#include "regression/lms/strip.hpp"

namespace leadline::lms {

// Offers the winning strip among those with a slope in the slab, which must be Slab::whole. With
// epsilon > 0, some strip within a factor of 1 + epsilon of its height. Requires 2 <= h <= n.
void search_slabs(const DualLines& lines, const Slab& whole, Index h, double epsilon,
                  BestStrip& best);

}  // namespace leadline::lms
