#include "depth/regions/outline.hpp"

#include <utility>
#include <vector>

namespace leadline::regions {

bool Outline::ByDirection::operator()(const Edge& a, const Edge& b) const {
  if (a.quarter != b.quarter) return a.quarter < b.quarter;
  const Pair u = a.halfplane.along;
  const Pair v = b.halfplane.along;
  return (u.first != v.first || u.second != v.second) && points->turn(u, v) > 0;
}

Outline::Outline(const Plane& points, const std::array<Halfplane, 4>& sides)
    : points_(points), edges_(ByDirection{&points}) {
  for (int i = 0; i < 2; ++i) {
    if (points.turn(sides[i].along, {sides[i].through, sides[i + 2].through}) < 0) return;
  }
  for (int i = 0; i < 4; ++i) latest_ = edges_.insert(edges_.end(), {sides[i], i});
}

// Cuts tend to come in runs, each just after the last.
Outline::Place Outline::next_after(const Edge& edge) const {
  const ByDirection precedes = edges_.key_comp();
  if (precedes(*latest_, edge)) {
    const auto next = std::next(latest_);
    if (next == edges_.end() || precedes(edge, *next)) return wrapped(next);
  }
  return wrapped(edges_.upper_bound(edge));
}

void Outline::cut(const Edge& edge) {
  if (is_empty()) return;
  const auto loses_start_of = [&](Place place) {
    return side_of(points_, edge.halfplane, {before(place)->halfplane, place->halfplane}) < 0;
  };
  auto last = next_after(edge);
  if (!loses_start_of(last)) return;
  auto first = before(last);
  std::size_t lost = 1;
  for (; lost < edges_.size() && loses_start_of(first); ++lost) first = before(first);
  for (; lost < edges_.size() && loses_start_of(after(last)); ++lost) last = after(last);
  if (lost == edges_.size()) return edges_.clear();
  while (after(first) != last) edges_.erase(after(first));
  latest_ = edges_.insert(last, edge);
}

Corner Outline::corner_after(const Edge& edge) const {
  const auto next = next_after(edge);
  return {before(next)->halfplane, next->halfplane};
}

Polygon Outline::polygon() const {
  std::vector<Halfplane> halfplanes;
  halfplanes.reserve(edges_.size());
  for (const Edge& edge : edges_) halfplanes.push_back(edge.halfplane);
  return {points_, std::move(halfplanes)};
}

}  // namespace leadline::regions
