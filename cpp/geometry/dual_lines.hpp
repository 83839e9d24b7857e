// The dual of a set of points: (x, y) becomes the line v = y - x u, whose height at u is the
// intercept of the line of slope u through the point. Two dual lines cross at the slope of their
// pair of points. Points with equal x are parallel lines, and never cross, even if identical.
#pragma once

#include <memory>
#include <vector>

#include "geometry/plane.hpp"

namespace leadline {

// Lines from the lowest to the highest. Identical lines always stand in the order of their indices.
using Order = std::shared_ptr<const std::vector<Index>>;

// A vertical line of the dual.
struct Wall {
  Order before;     // just to its left
  Order after;      // just to its right
  Count crossings;  // on it
};

// Lines are numbered by (x, y), which is their order far to the left. So the numbering, and all
// that is computed from it, does not depend on the order of the rows. A crossing is a Pair with
// first < second.
class DualLines {
 public:
  DualLines(const Numbers& x, const Numbers& y);

  std::size_t size() const { return rows_.size(); }
  const Plane& points() const { return points_; }  // by line
  Index row_of(Index line) const { return rows_[line]; }

  // Beyond all crossings, where the lines far to the left and to the right meet at infinity. Its
  // crossings are the pairs with equal x.
  Wall wall_at_infinity() const;

  // Expected O(n) time.
  Wall wall_at(Pair crossing) const;
  Wall wall_at(Ratio slope) const;

 private:
  template <class Difference>
  Wall wall_by(const Difference& height_difference) const;

  std::vector<Index> rows_;
  Plane points_;
};

}  // namespace leadline
