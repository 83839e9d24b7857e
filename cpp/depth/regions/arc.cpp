#include "depth/regions/arc.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "depth/regions/crossings.hpp"
#include "exact/ordering.hpp"
#include "support/random.hpp"

namespace leadline::regions {
namespace {

using Values = std::vector<double>;

// After this many splits every other one is random, which no input can keep lopsided.
constexpr int kTrustedSplits = 24;

Values heights_over(const Plane& points, const Halfplane& base, std::span<const Index> rows) {
  Values heights(rows.size());
  interruptible_for(rows.size(), [&](std::size_t i) {
    heights[i] = rows[i] == base.through ? 0 : points.cross(base.along, {base.through, rows[i]});
  });
  return heights;
}

// Estimates outside the range belong to values strictly outside that of the given estimates.
struct Range {
  Range(double least, double greatest, double scale = 1)
      : floor(least - margin(least, scale)), ceiling(greatest + margin(greatest, scale)) {}

  static double margin(double value, double scale) {
    const double size = std::abs(value);
    return size < 0x1p500 ? 8 * kEstimateAccuracy * size + Bounded::kUnderflow * scale : NAN;
  }

  bool is_above(double value) const { return value < floor; }
  bool is_below(double value) const { return value > ceiling; }

  double floor;  // NaN, which shuts out nothing, where estimates may have overflowed
  double ceiling;
};

// The arc's rows without those whose greatest height is under the range, or least height over it.
Arc keep_within(const Arc& arc, const Range& range, const Values& least, const Values& greatest) {
  const auto rows = std::make_unique_for_overwrite<Index[]>(arc.rows.size());
  std::size_t kept = 0;
  Index below = arc.below;
  interruptible_for(arc.rows.size(), [&](std::size_t i) {
    const Index is_under = range.is_above(greatest[i]);
    const Index is_over = range.is_below(least[i]);
    rows[kept] = arc.rows[i];
    kept += 1 - is_under - is_over;
    below += is_under;
  });
  return {nullptr, nullptr, {rows.get(), rows.get() + kept}, below, arc.splits + 1};
}

// The levels in a direction inside the arc. `near` is a row close to them.
std::shared_ptr<const Direction> find_levels(const Plane& points, const Arc& arc, const Edge& near,
                                             Counts counts) {
  const Pair along = near.halfplane.along;
  const Values heights = heights_over(points, near.halfplane, arc.rows);
  const double first = nth_smallest(heights, counts.first - 1 - arc.below);
  const double last =
      counts.size() == 1 ? first : nth_smallest(heights, counts.last - 1 - arc.below);
  Arc close = keep_within(arc, {first, last}, heights, heights);
  sort_exactly(std::span(close.rows), [&](Index row, Index pivot) {
    return row == pivot ? 0 : points.cross(along, {pivot, row});
  });
  const auto begin = close.rows.begin() + (counts.first - 1 - close.below);
  return std::make_shared<Direction>(
      Direction{along, near.quarter, counts.first, {begin, begin + counts.size()}});
}

// One end of an arc that is being made, with the heights of the rows over one of its levels.
struct End {
  std::shared_ptr<const Direction> levels;
  Values heights;
};

End end_at(const Plane& points, const Arc& arc, std::shared_ptr<const Direction> levels,
           Index count) {
  Values heights = heights_over(points, levels->at(count).halfplane, arc.rows);
  return {std::move(levels), std::move(heights)};
}

// Between two ends, level k is no lower than the k-th of the rows' least heights, and no higher
// than the k-th of their greatest.
Arc part_of(const Arc& arc, const End& from, const End& to, Counts counts) {
  const double factor = balance(from.heights, to.heights);
  Values least(arc.rows.size());
  Values greatest(arc.rows.size());
  for (std::size_t i = 0; i < least.size(); ++i) {
    const double start = from.heights[i];
    const double end = factor * to.heights[i];
    least[i] = std::min(start, end);
    greatest[i] = std::max(start, end);
  }
  const Range range(nth_smallest(least, counts.first - 1 - arc.below),
                    nth_smallest(greatest, counts.last - 1 - arc.below), std::max(factor, 1.0));
  Arc part = keep_within(arc, range, least, greatest);
  part.from = from.levels;
  part.to = to.levels;
  return part;
}

// The direction of two rows, if they change places strictly inside the arc.
std::optional<Pair> direction_inside(const Plane& points, const Arc& arc, Pair rows) {
  const int turn = points.turn(arc.from->along, rows);
  if (turn == 0 || points.turn(rows, arc.to->along) != turn) return std::nullopt;
  return turn > 0 ? rows : reversed(rows);
}

// A row that rises past the level and one that sinks past it change places. Both exist wherever
// there is a shortfall.
Pair random_direction(const Plane& points, const Arc& arc, const End& from, const End& to) {
  std::array<std::vector<Index>, 2> passing;
  for (std::size_t i = 0; i < arc.rows.size(); ++i) {
    const bool starts_over = from.heights[i] > 0;
    if (starts_over != (to.heights[i] > 0)) passing[starts_over ? 1 : 0].push_back(arc.rows[i]);
  }
  Random random(arc.rows.size() + arc.splits);
  const auto draw = [&](const auto& rows) { return rows.at(random.below(rows.size())); };
  const Pair rows{draw(passing[0]), draw(passing[1])};
  return points.turn(arc.from->along, rows) > 0 ? rows : reversed(rows);
}

}  // namespace

std::vector<Arc> quarter_arcs(const Cloud& cloud, Counts counts) {
  const Plane& points = cloud.points();
  const Arc circle{nullptr, nullptr, identity_order(cloud.size())};
  const std::size_t grain = cloud.size() < 10'000 ? 4 : 1;
  std::array<End, 4> ends;
  parallel_for(4, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Pair axis = cloud.axes()[i % 2];
      const Edge near{{i < 2 ? axis : reversed(axis), 0}, static_cast<int>(i)};
      ends[i] = end_at(points, circle, find_levels(points, circle, near, counts), counts.first);
    }
  });
  std::vector<Arc> arcs(4);
  parallel_for(4, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      arcs[i] = part_of(circle, ends[i], ends[(i + 1) % 4], counts);
    }
  });
  return arcs;
}

std::vector<Arc> test_or_split(const Plane& points, const Arc& arc, const Corner& corner,
                               Index count, Counts kept) {
  const End from = end_at(points, arc, arc.from, count);
  const End to = end_at(points, arc, arc.to, count);
  const auto seen_from = [&](const End& end) {
    return Heights{end.heights, height_of(points, end.levels->at(count).halfplane, corner)};
  };
  const auto shortfall = find_shortfall(seen_from(from), seen_from(to), count - arc.below);
  if (!shortfall) return {};

  const Pair culprits{arc.rows[shortfall->first], arc.rows[shortfall->second]};
  const bool is_trusted = arc.splits < kTrustedSplits || arc.splits % 2 == 0;
  const auto aimed = is_trusted ? direction_inside(points, arc, culprits) : std::nullopt;
  const Pair along = aimed ? *aimed : random_direction(points, arc, from, to);
  const Edge near{{along, along.first}, arc.from->quarter};
  const End middle = end_at(points, arc, find_levels(points, arc, near, kept), count);
  std::vector<Arc> parts;
  parts.push_back(part_of(arc, from, middle, kept));
  parts.push_back(part_of(arc, middle, to, kept));
  return parts;
}

}  // namespace leadline::regions
