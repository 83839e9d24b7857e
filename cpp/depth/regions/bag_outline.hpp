// The outlines of a bagplot, in floats: a row of coordinates for each point, in the user's units.
#pragma once

#include <span>
#include <vector>

#include "depth/regions/star.hpp"

namespace leadline::regions {

struct Rim {
  const Star& star;
  std::vector<double> vertices;
};

// The points `share` of the way from the inner rim to the outer, on the ray of each vertex of
// either. Between those rays the bag curves slightly inward, so wide gaps get further points.
std::vector<double> bag_outline(Rim inner, Rim outer, const std::vector<double>& center,
                                double share);

// The hull of some rows and the bag.
std::vector<double> loop_outline(const Cloud& cloud, std::span<const Index> rows,
                                 const std::vector<double>& bag);

}  // namespace leadline::regions
