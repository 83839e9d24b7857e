// Bounds on the halfplane counts of all queries at once, from histograms of heights.
//
// Over a narrow arc of tilts each point's height stays in a short interval. Points whose interval
// lies wholly below a query's are in its lower halfplane throughout the arc, and likewise above.
// One pass of O(n + m) time counts them for every query.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "depth/planar/frame.hpp"

namespace leadline::planar {

// Consecutive arcs [first, end), when a face is cut in equal arcs.
struct ArcRange {
  std::uint16_t first;
  std::uint16_t end;
};

inline double tilt_of(int wall, int arcs) { return 2.0 * wall / arcs - 1; }

struct Screening {
  const FacePoints& points;
  std::span<const Index> weights;
  const FacePoints& queries;

  // Lowers each query's count to an upper bound on its depth, found at the walls between the arcs.
  void lower_counts(int arcs, std::span<Index> counts) const;

  // For each query, a range outside of which no halfplane holds fewer rows than its count. It is
  // empty, with first >= end, if none in this face does.
  std::vector<ArcRange> open_arcs(int arcs, std::span<const Index> counts) const;
};

}  // namespace leadline::planar
