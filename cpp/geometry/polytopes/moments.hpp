// The volume and centroid of a polytope, from pyramids: a face is the union of those from its first
// vertex over its other facets. Each face is measured once (Lasserre 1983; Büeler, Enge and Fukuda
// 2000), by its shadow on the axes that its equations leave free, so no square root is needed.
#pragma once

#include "geometry/polytopes/polytope.hpp"

namespace leadline::polytopes {

struct Moments {
  Rational volume;  // in the user's units, and 0 if it is flat
  Point centroid;   // in the user's units, and in its own dimension
  Point center;     // the same point in the chart
};

// Requires a vertex. Exact fractions can have as many digits as all the vertices together. Unless
// they are asked for, errors are below 2^-56 of the volume, and of the extent of each column.
Moments moments_of(const Polytope& polytope, bool exactly);

}  // namespace leadline::polytopes
