// Strips between parallel lines, and the rule that picks one of them as the LMS line.
#pragma once

#include <cmath>

#include "geometry/plane.hpp"

namespace leadline::lms {

// The lines through two points, parallel to a pair that points to the right. In the dual it is a
// vertical segment, abreast of that pair's crossing.
struct Strip {
  Pair slope;
  Pair edges;     // a point on the lower line, then one on the upper
  double height;  // an estimate of the vertical distance between them
};

// The best of the strips offered: the thinnest, then the one of least slope, then the lowest.
class BestStrip {
  auto run(Pair slope) const {
    return [&x = points_->x(), slope](auto as) { return as(x[slope.second]) - as(x[slope.first]); };
  }

  auto height_times_run(Pair slope, Pair edges) const {
    return [&x = points_->x(), &y = points_->y(), slope, edges](auto as) {
      const auto along = [&](const Numbers& axis, Pair u) {
        return as(axis[u.second]) - as(axis[u.first]);
      };
      return along(x, slope) * along(y, edges) - along(y, slope) * along(x, edges);
    };
  }

 public:
  // Starts with the strip of the given slope that holds all points.
  BestStrip(const Plane& points, Pair slope);

  const Strip& get() const { return best_; }

  Strip strip(Pair slope, Pair edges) const {
    return {slope, edges,
            estimate_ratio(points_->cross(slope, edges),
                           points_->x().difference(slope.second, slope.first),
                           height_times_run(slope, edges), run(slope))};
  }

  // -1, 0 or 1 as the strip is thinner than the best, as thick, or thicker.
  int compare_height(const Strip& strip) const {
    if (is_surely_above(strip.height, best_.height)) return 1;
    if (is_surely_above(best_.height, strip.height)) return -1;
    return compare_height_exactly(strip);
  }

  // The same for slopes.
  int compare_slope(Pair slope) const { return points_->turn(best_.slope, slope); }

  // For estimates of two heights. False after overflow or underflow.
  static bool is_surely_above(double first, double second) {
    return first - second > 8 * kEstimateAccuracy * (first + second) + Bounded::kUnderflow;
  }

  void offer(const Strip& strip) {
    const int order = compare_height(strip);
    if (order < 0 || (order == 0 && wins_tie(strip))) best_ = strip;
  }

  void offer(Pair slope, Pair edges) { offer(strip(slope, edges)); }

 private:
  int compare_height_exactly(const Strip& strip) const;
  bool wins_tie(const Strip& strip) const;

  const Plane* points_;
  Strip best_{};
};

}  // namespace leadline::lms
