// The directions at which the points that give the median or the MAD of a projection change.
//
// Between two of them a point's outlyingness is a ratio of linear functions of the direction, so
// its largest value is at one of them, whatever the point.
//
// Half a turn is split into arcs. Float bounds over an arc drop the points that cannot give the
// median, or the MAD, anywhere in it. Once few are left, an exact walk goes from one change to the
// next. Ties are ordered as they will be just after the current direction. Typical data has about
// 6n breakpoints, found in O(n log n) time.
#pragma once

#include <span>
#include <vector>

#include "depth/projection/chords.hpp"

namespace leadline::projection {

// Seen along `view`, a point p has the height cross(view, p).
struct Breakpoint {
  Chord view;
  Pair middle;  // the points of the lower and the upper middle height
  Pair spread;  // those of the two middle distances from the median
};

// In the order of their views, which are less than half a turn apart. Some may be needless.
std::vector<Breakpoint> breakpoints(const Chords& points, std::span<const Index> weights);

}  // namespace leadline::projection
