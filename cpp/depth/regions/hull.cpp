#include "depth/regions/hull.hpp"

#include "geometry/sites.hpp"
#include "support/job.hpp"

namespace leadline::regions {

std::vector<Index> convex_hull(const Plane& points) {
  const std::vector<Index> order = lexicographic_order({&points.x(), &points.y()});
  if (order.empty()) return {};
  const Plane sorted(points.x().take(order), points.y().take(order));
  const auto last = static_cast<Index>(order.size() - 1);
  if (sorted.coincide(0, last)) return {order[0]};

  std::vector<Index> hull;
  for (const bool is_lower : {true, false}) {
    const std::size_t base = hull.size();
    interruptible_for(order.size(), [&](Index step) {
      const Index point = is_lower ? step : last - step;
      if (step > 0 && sorted.coincide(point, hull.back())) return;
      while (hull.size() > base + 1 &&
             sorted.turn({hull.end()[-2], hull.back()}, {hull.back(), point}) <= 0) {
        hull.pop_back();
      }
      hull.push_back(point);
    });
    hull.pop_back();
  }
  for (Index& vertex : hull) vertex = order[vertex];
  return hull;
}

}  // namespace leadline::regions
