// The catline (Hubert and Rousseeuw 1998): a line of regression depth at least ⌈n / 3⌉.
//
// With the points in thirds by (x, y), it is the ham-sandwich cut of the left two thirds and the
// right two. Expected O(n) time.
// Ties: it joins the lower medians of the two sets, at the slope where they change places. If they
// never do, some two thirds of the points share one x. If no line then bisects both
// sets, the answer goes through the median of those, with the median slope from there to the
// others: that is as deep.
#pragma once

#include "geometry/dual_lines.hpp"

namespace leadline {

// How many of n points, from each end, make the two sets of a catline with q responses.
constexpr Index catline_share(Index n, Index q) {
  const std::size_t least_depth = (std::size_t{n} + 2 * q) / (2 * q + 1);
  return static_cast<Index>((n + least_depth) / 2);
}

struct Catline {
  Pair through;
  bool is_balanced;  // whether it bisects both sets
};

// Requires two distinct x.
Catline catline(const DualLines& lines);

}  // namespace leadline
