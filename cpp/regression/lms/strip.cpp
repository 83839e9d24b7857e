#include "regression/lms/strip.hpp"

#include "support/job.hpp"

namespace leadline::lms {

BestStrip::BestStrip(const Plane& points, Pair slope) : points_(&points) {
  Pair edges{0, 0};
  interruptible_for(points.size(), [&](Index point) {
    if (points.turn(slope, {edges.first, point}) < 0) edges.first = point;
    if (points.turn(slope, {edges.second, point}) > 0) edges.second = point;
  });
  best_ = strip(slope, edges);
}

int BestStrip::compare_height_exactly(const Strip& strip) const {
  if (strip.height == 0 || best_.height == 0) return (strip.height > 0) - (best_.height > 0);
  return sign_of([&](auto as) {
    return height_times_run(strip.slope, strip.edges)(as) * run(best_.slope)(as) -
           height_times_run(best_.slope, best_.edges)(as) * run(strip.slope)(as);
  });
}

bool BestStrip::wins_tie(const Strip& strip) const {
  const int order = compare_slope(strip.slope);
  if (order != 0) return order < 0;
  return points_->turn(strip.slope, {best_.edges.first, strip.edges.first}) < 0;
}

}  // namespace leadline::lms
