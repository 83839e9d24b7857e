// Region k is the closed convex set of points whose halfspace count is at least k.
#pragma once

#include "depth/regions/polygon.hpp"

namespace leadline::regions {

struct Region {
  Index count = 0;
  Polygon polygon;
};

// Requires a count of at least 1.
Region region_at(const Cloud& cloud, Index count);

// The last region that is not empty. Its centroid is the Tukey median.
Region deepest_region(const Cloud& cloud);

// Two regions of consecutive counts, and the rows in each.
struct Bracket {
  Region outer;
  Region inner;
  Index outer_rows;
  Index inner_rows;
};

// The outer region is the smallest that holds at least `rows` rows, from 1 to all.
Bracket regions_around(const Cloud& cloud, Index rows);

}  // namespace leadline::regions
