// Points by the direction of the line that joins them to a centre.
//
// Expected O(n) time, by exact/ordering.hpp. A line is turned half way round, so opposite rays are
// met together: that is the order in which points enter and leave a halfplane.
// Ties: all points on one line through the centre form one group.
#pragma once

#include <functional>
#include <span>

#include "geometry/plane.hpp"

namespace leadline {

class RadialOrder {
 public:
  RadialOrder(const Plane& points, Ratio center_x, Ratio center_y);

  // 1 for a point to the right of the centre or straight above it, 0 at it, and -1 otherwise.
  int side(Index point) const;

  // Sorts points, none at the centre, by the slope of their line, with the vertical last, and
  // calls on_line on each group in turn.
  void sweep(std::span<Index> points, const std::function<void(std::span<Index>)>& on_line) const;

 private:
  double run(Index point) const {
    if (is_plain_) return points_.x().rounded()[point] - center_x_.numerator.rounded;
    return center_x_.offset_of(points_.x()[point]);
  }

  double slope_difference(Index point, Index pivot) const;

  const Plane& points_;
  Ratio center_x_;
  Ratio center_y_;
  bool is_plain_;  // all coordinates are doubles
};

}  // namespace leadline
