#include "depth/regions/level_walk.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace leadline::regions {
namespace {

// The sign of a row's height over a line, without arithmetic for the rows that name the line.
int side_of_row(const Plane& points, const Halfplane& line, Index row) {
  return is_named_by(line, row) ? 0 : points.turn(line.along, {line.through, row});
}

}  // namespace

std::vector<Edge> walk_level(const Plane& points, const Arc& arc, Index count) {
  // Rows that are level at some direction part in the order that they have at the end.
  std::array<Index, kRowsToWalk> storage{};
  const std::span rows(storage.data(), arc.rows.size());
  std::ranges::copy(arc.rows, rows.begin());
  std::ranges::sort(rows, [&](Index a, Index b) { return points.turn(arc.to->along, {a, b}) > 0; });

  std::vector<Edge> edges;
  Halfplane level = arc.from->at(count).halfplane;
  for (bool is_inside = false;; is_inside = true) {
    std::array<int, kRowsToWalk> sides{};
    std::array<Index, kRowsToWalk> on_level{};
    Index tied = 0;
    Index rank = count - 1 - arc.below;
    for (Index i = 0; i < rows.size(); ++i) {
      sides[i] = side_of_row(points, level, rows[i]);
      on_level[tied] = i;
      tied += sides[i] == 0 ? 1 : 0;
      rank -= sides[i] < 0 ? 1 : 0;
    }
    if (is_inside && rank + 1 < tied) edges.push_back({level, arc.from->quarter});

    const Index position = on_level[rank];
    const Index pivot = rows[position];
    std::optional<Pair> next;
    for (Index i = 0; i < rows.size(); ++i) {
      if (sides[i] != (i < position ? 1 : -1)) continue;
      const Pair along = sides[i] > 0 ? Pair{pivot, rows[i]} : Pair{rows[i], pivot};
      if (!next || points.turn(along, *next) > 0) next = along;
    }
    if (!next || points.turn(*next, arc.to->along) <= 0) return edges;
    level = {*next, pivot};
  }
}

}  // namespace leadline::regions
