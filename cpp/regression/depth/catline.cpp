#include "regression/depth/catline.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>
#include <vector>

#include "exact/ordering.hpp"
#include "geometry/ham_sandwich.hpp"

namespace leadline {
namespace {

bool bisects(const Plane& points, Pair line, const Level& set) {
  std::array<std::size_t, 3> sides{};
  for (const Index point : set.lines) ++sides.at(1 + points.turn(line, {line.first, point}));
  return 2 * std::max(sides.front(), sides.back()) <= set.lines.size();
}

// Of the lines from a point to those at other x, the one this share of the way up by slope.
Pair spoke(const Plane& points, Index hub, double share) {
  std::vector<Pair> spokes;
  for (Index point = 0; point < points.size(); ++point) {
    const double run = points.x().difference(point, hub);
    if (run != 0) spokes.push_back(run < 0 ? Pair{point, hub} : Pair{hub, point});
  }
  const auto rank = static_cast<std::size_t>(share * static_cast<double>(spokes.size() - 1));
  const auto difference = [&](Pair u, Pair pivot) { return points.slope_difference(u, pivot); };
  return select_exactly(std::span(spokes), rank, difference).front();
}

}  // namespace

Catline catline(const DualLines& lines) {
  const auto size = static_cast<Index>(lines.size());
  const Index share = catline_share(size, 1);
  const auto left = [&] { return Level::median_of(0, share); };
  const auto right = [&] { return Level::median_of(size - share, size); };
  if (const auto cut = cross_levels(lines, left(), right())) return {*cut, true};

  // A set of even size is bisected anywhere between its two middle levels.
  if (const auto cut = cross_levels(lines, {left().lines, share / 2}, right())) return {*cut, true};

  const Plane& points = lines.points();
  const auto is_balanced = [&](Pair line) {
    return bisects(points, line, left()) && bisects(points, line, right());
  };
  const auto all = std::views::iota(Index{0}, size);
  const auto crowd = std::ranges::equal_range(
      all, 0.0, {}, [&](Index point) { return points.x().difference(point, size / 2); });
  const Pair middle = spoke(points, crowd[(std::ssize(crowd) - 1) / 2], 0.5);
  if (is_balanced(middle)) return {middle, true};

  // The levels come nearest at the steepest slopes, where they may be copies of one point.
  const Pair steepest = spoke(points, std::min(crowd.front() + share / 2, crowd.back()), 1);
  return is_balanced(steepest) ? Catline{steepest, true} : Catline{middle, false};
}

}  // namespace leadline
