// The regression depth of lines (Rousseeuw and Hubert 1999), in O(n) time each on sorted points.
//
// Walk along x, a step up for each positive residual and down for each negative one. The depth is
// read from the lowest and the highest point of the walk.
// Ties: a zero residual always counts, and the walk is read only between distinct x.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "geometry/forms.hpp"
#include "regression/linear_fit.hpp"

namespace leadline {

// The depth, from the numbers of residuals of each sign and the extremes of the walk.
constexpr Index depth_of_walk(std::int64_t rows, std::int64_t positive, std::int64_t negative,
                              std::int64_t lowest, std::int64_t highest) {
  return static_cast<Index>(rows - std::max(positive - lowest, negative + highest));
}

class LineDepth {
 public:
  // The points must be in the order of x.
  explicit LineDepth(const Plane& points);

  Index count(const LinearFit& line) const;

 private:
  Forms forms_;
  std::vector<RowBits> stops_;  // the points that are the last at their x
};

namespace detail {

template <Isa>
Index walk_signs(const SignBits* signs, const RowBits* stops, std::size_t rows);

}  // namespace detail
}  // namespace leadline
