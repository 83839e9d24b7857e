// Halfspace depth regions in any dimension. Region k is the set of points of count at least k.
//
// For rows in general position, or few of them, every hyperplane that can bound the region is
// listed, and these cut down a simplex. Otherwise the direction search proves that each vertex is
// deep enough, or finds a direction in which it is not; that gives a hyperplane through d rows,
// which cuts it off. Invariant: every cut has fewer than k rows strictly outside, so the polytope
// holds the region. Regions are convex, so it is the region once all its vertices are deep enough.
// Ties: all are decided exactly. Rows in a flat are treated in that flat's own dimension.
#pragma once

#include <optional>

#include "geometry/polytopes/polytope.hpp"

namespace leadline::polytopes {

struct Region {
  Index count;
  Polytope polytope;
};

// Requires a count of at least 1.
Region region_at(const Chart& chart, Index count);

// The last region that is not empty. Probes near the middle of the polytope of all that may be
// deeper than the best so far either cut it or raise the best, until it is empty.
Region deepest_region(const Chart& chart);

struct DeepPoint {
  IntegerVector point;
  Index count = 0;
};

// The first such probe whose count is at least the rows over one more than the columns.
DeepPoint centerpoint(const Chart& chart);

// Planes that together bound the region, if they can be had without its vertices.
std::optional<std::vector<Plane>> list_planes(const Chart& chart, Index count);

// A halfspace that holds region `count` and not the point, if there is one.
std::optional<Plane> separate(const Chart& chart, const IntegerVector& point, Index count);

}  // namespace leadline::polytopes
