#include "depth/regions/arc.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "depth/regions/crossings.hpp"
#include "exact/ordering.hpp"
#include "support/random.hpp"

namespace leadline::regions {
namespace {

using Values = Buffer<double>;

// After this many splits every other one is random, which no input can keep lopsided.
constexpr int kTrustedSplits = 24;

constexpr std::size_t kRowsForExactTies = 500;

// The rows of an arc, with their coordinates gathered for the kernels.
class Patch {
 public:
  template <class T>
  Buffer<T> per_row() const {
    return Buffer<T>(arc.rows.size(), &pool);
  }

  Patch(const Plane& plane, const Arc& whole, BufferPool& buffers)
      : points(plane), arc(whole), pool(buffers), x_(per_row<double>()), y_(per_row<double>()) {
    const auto x = points.x().rounded();
    const auto y = points.y().rounded();
    interruptible_for(x_.size(), [&](std::size_t i) {
      x_[i] = x[arc.rows[i]];
      y_[i] = y[arc.rows[i]];
    });
  }

  Values heights_over(const Halfplane& base) const {
    checkpoint();
    const auto x = points.x().rounded();
    const auto y = points.y().rounded();
    const auto [tail, head] = base.along;
    // Rounded coordinates vouch for nothing.
    const double run = points.is_wide() ? NAN : x[head] - x[tail];
    const FloatLine line{x[base.through], y[base.through], run, y[head] - y[tail]};
    Values heights = per_row<double>();
    const auto unsure = per_row<Index>();
    const std::size_t doubts = dispatch([&]<Isa isa> {
      return estimate_heights<isa>(x_.data(), y_.data(), x_.size(), line, heights.data(),
                                   unsure.data());
    });
    interruptible_for(doubts, [&](std::size_t i) {
      const Index row = arc.rows[unsure[i]];
      heights[unsure[i]] = height_of(points, base, row);
    });
    return heights;
  }

  const Plane& points;
  const Arc& arc;
  BufferPool& pool;

 private:
  Values x_;
  Values y_;
};

// The height of the given level, among those of the arc's rows.
double level_among(const Patch& patch, const Values& heights, Index count) {
  checkpoint();
  const auto scratch = patch.per_row<double>();
  return dispatch([&]<Isa isa> {
    return select_value<isa>(heights.data(), heights.size(), count - 1 - patch.arc.below,
                             scratch.data());
  });
}

// Estimates outside the range belong to values strictly outside that of the given estimates.
struct Range {
  Range(double least, double greatest, double scale = 1)
      : floor(least - margin(least, scale)), ceiling(greatest + margin(greatest, scale)) {}

  static double margin(double value, double scale) {
    const double size = std::abs(value);
    return size < 0x1p500 ? 8 * kEstimateAccuracy * size + Bounded::kUnderflow * scale : NAN;
  }

  double floor;  // NaN, which shuts out nothing, where estimates may have overflowed
  double ceiling;
};

// The arc's rows without those whose greatest height is under the range, or least height over it.
Arc keep_within(const Patch& patch, const Range& range, const Values& least,
                const Values& greatest) {
  const Arc& arc = patch.arc;
  const auto rows = patch.per_row<Index>();
  Index below = arc.below;
  const std::size_t kept = dispatch([&]<Isa isa> {
    return keep_between<isa>(arc.rows.data(), least.data(), greatest.data(), rows.size(),
                             range.floor, range.ceiling, rows.data(), below);
  });
  return {nullptr, nullptr, rows.first(kept), below, arc.splits + 1};
}

// The levels in a direction inside the arc. `near` passes close to them.
std::shared_ptr<const Direction> find_levels(const Patch& patch, const Edge& near, Counts counts) {
  const Pair along = near.halfplane.along;
  const Values heights = patch.heights_over(near.halfplane);
  const double first = level_among(patch, heights, counts.first);
  const double last = counts.size() == 1 ? first : level_among(patch, heights, counts.last);
  const Arc close = keep_within(patch, {first, last}, heights, heights);
  sort_exactly(std::span(close.rows), [&](Index row, Index pivot) {
    return height_of(patch.points, {along, pivot}, row);
  });
  const Index* const begin = close.rows.begin() + (counts.first - 1 - close.below);
  return std::make_shared<Direction>(
      Direction{along, near.quarter, counts.first, {begin, begin + counts.size()}});
}

// One end of an arc that is being made, with the heights of the rows over one of its levels.
struct End {
  std::shared_ptr<const Direction> levels;
  Values heights;
};

End end_at(const Patch& patch, std::shared_ptr<const Direction> levels, Index count) {
  Values heights = patch.heights_over(levels->at(count).halfplane);
  return {std::move(levels), std::move(heights)};
}

// Between two ends, level k is no lower than the k-th of the rows' least heights, and no higher
// than the k-th of their greatest.
Arc part_of(const Patch& patch, const End& from, const End& to, Counts counts) {
  const double factor = balance(from.heights, to.heights);
  const auto least = patch.per_row<double>();
  const auto greatest = patch.per_row<double>();
  for (std::size_t i = 0; i < least.size(); ++i) {
    const double start = from.heights[i];
    const double end = factor * to.heights[i];
    least[i] = std::min(start, end);
    greatest[i] = std::max(start, end);
  }
  const Range range(level_among(patch, least, counts.first),
                    level_among(patch, greatest, counts.last), std::max(factor, 1.0));
  Arc part = keep_within(patch, range, least, greatest);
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
  return {height_of(points, bases[0], corner), height_of(points, bases[1], corner)};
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
  const Patch patch(cloud.points(), circle, pool);
  const std::size_t grain = cloud.size() < 10'000 ? 4 : 1;
  std::array<End, 4> ends;
  parallel_for(4, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Pair axis = cloud.axes()[i % 2];
      const Edge near{{i < 2 ? axis : reversed(axis), 0}, static_cast<int>(i)};
      ends[i] = end_at(patch, find_levels(patch, near, counts), counts.first);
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
  const Patch patch(points, arc, pool);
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
  const End middle = end_at(patch, find_levels(patch, near, kept), count);
  std::vector<Arc> parts;
  parts.push_back(part_of(patch, from, middle, kept));
  parts.push_back(part_of(patch, middle, to, kept));
  return parts;
}

}  // namespace leadline::regions
