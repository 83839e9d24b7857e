#include "depth/regions/arc.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "depth/regions/crossings.hpp"
#include "depth/regions/patch.hpp"
#include "support/job.hpp"
#include "support/random.hpp"

namespace leadline::regions {
namespace {

// After this many splits every other one is random, which no input can keep lopsided.
constexpr int kTrustedSplits = 24;

constexpr std::size_t kRowsForExactTies = 500;

// One end of an arc that is being made, with the heights of the rows over one of its levels.
struct End {
  std::shared_ptr<const Direction> levels;
  Values heights;
  double scale;
};

End end_at(const Patch& patch, std::shared_ptr<const Direction> levels, Index count) {
  Heights heights = patch.heights_over(levels->at(count).halfplane);
  return {std::move(levels), std::move(heights.values), heights.scale};
}

Arc part_of(const Patch& patch, const End& from, const End& to, Counts counts) {
  const Spans spans{from.heights.data(), to.heights.data(), balance(from.heights, to.heights)};
  Arc part = patch.rows_between(spans, counts);
  part.from = from.levels;
  part.to = to.levels;
  return part;
}

// On a grid, many lines through a corner hold rows on both sides of it. Seeing those ties for what
// they are spares a split at each.
PointHeights corner_heights(const Cloud& cloud, const Corner& corner, const End& from,
                            const End& to, Index count) {
  const Plane& points = cloud.points();
  const std::array bases{from.levels->at(count).halfplane, to.levels->at(count).halfplane};
  if (cloud.is_on_grid() && from.heights.size() >= kRowsForExactTies) {
    const Terms terms(points, AsDyadic{});
    const Rational weight = terms.weight(corner);
    const Rational start = terms.height(bases[0], corner) / weight;
    const Rational end = terms.height(bases[1], corner) / weight;
    const Rational common = lcm(start.denominator(), end.denominator());
    const PointHeights exact{nearest_double(start * common), nearest_double(end * common),
                             nearest_double(common)};
    // Two ratios of scaled heights differ by a multiple of denominator / largest², relatively.
    const double largest = exact.denominator * std::max(cloud.height_bound(bases[0].along),
                                                        cloud.height_bound(bases[1].along)) +
                           std::max(exact.start, exact.end);
    if (largest < 0x1p52 && largest * largest < 0x1p49 * exact.denominator) return exact;
  }
  const auto height_over = [&](const Halfplane& base, double scale) {
    return rescaled(height_of(points, base, corner), scale, [&] {
      return estimate_ratio(
          [&](auto as) { return as(scale) * Terms(points, as).height(base, corner); },
          [&](auto as) { return Terms(points, as).weight(corner); });
    });
  };
  return {height_over(bases[0], from.scale), height_over(bases[1], to.scale)};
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

std::vector<Arc> quarter_arcs(const Cloud& cloud, Counts counts, BufferPool& pool) {
  const Arc circle{nullptr, nullptr, Buffer<Index>(cloud.size())};
  std::iota(circle.rows.begin(), circle.rows.end(), Index{0});
  const Patch patch(cloud, circle, pool);
  const std::size_t grain = cloud.size() < 10'000 ? 4 : 1;
  std::array<End, 4> ends;
  parallel_for(4, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Pair axis = cloud.axes()[i % 2];
      const Edge near{{i < 2 ? axis : reversed(axis), 0}, static_cast<int>(i)};
      ends[i] = end_at(patch, patch.find_levels(near, counts), counts.first);
    }
  });
  std::vector<Arc> arcs(4);
  parallel_for(4, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      arcs[i] = part_of(patch, ends[i], ends[(i + 1) % 4], counts);
    }
  });
  return arcs;
}

std::vector<Arc> test_or_split(const Cloud& cloud, const Arc& arc, const Corner& corner,
                               Index count, Counts kept, BufferPool& pool) {
  const Plane& points = cloud.points();
  const Patch patch(cloud, arc, pool);
  const End from = end_at(patch, arc.from, count);
  const End to = end_at(patch, arc.to, count);
  const PointHeights point = corner_heights(cloud, corner, from, to, count);
  const auto shortfall = find_shortfall(from.heights, to.heights, point, count - arc.below, pool);
  if (!shortfall) return {};

  const Pair culprits{arc.rows[shortfall->first], arc.rows[shortfall->second]};
  const bool is_trusted = arc.splits < kTrustedSplits || arc.splits % 2 == 0;
  const auto aimed = is_trusted ? direction_inside(points, arc, culprits) : std::nullopt;
  const Pair along = aimed ? *aimed : random_direction(points, arc, from, to);
  const Edge near{{along, along.first}, arc.from->quarter};
  const End middle = end_at(patch, patch.find_levels(near, kept), count);
  std::vector<Arc> parts;
  parts.push_back(part_of(patch, from, middle, kept));
  parts.push_back(part_of(patch, middle, to, kept));
  return parts;
}

}  // namespace leadline::regions
