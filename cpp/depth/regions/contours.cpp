#include "depth/regions/contours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "depth/regions/outline.hpp"
#include "exact/ordering.hpp"
#include "geometry/sweep.hpp"

namespace leadline::regions {
namespace {

// A line through two rows, as a rounded point of the dual.
struct Bound {
  Pair along;
  double slope;
  double intercept;
  double size;  // of the terms of the intercept

  Halfplane halfplane() const { return {along, along.first}; }
};

// `side` is 1 for a bound from below and -1 for one from above, which is mirrored to be alike.
inline Bound bound_through(const Plane& points, Pair rightward, double side) {
  const auto x = points.x().rounded();
  const auto y = points.y().rounded();
  const auto [left, right] = rightward;
  const double rise = y[right] - y[left];
  const double slope = rise / (x[right] - x[left]);
  // Row 0 is the origin, which keeps a large offset out of the errors.
  const double height = y[left] - y[0];
  const double drop = slope * (x[left] - x[0]);
  const bool is_sound = !points.is_wide() && (rise == 0 || std::isnormal(slope));
  return {side > 0 ? rightward : reversed(rightward), slope, side * (height - drop),
          is_sound ? std::abs(height) + std::abs(drop) + 0x1p-900 : NAN};
}

// How far the middle of three bounds of rising slope cuts into the corner of the other two.
Bounded bulge(const Bound& a, const Bound& b, const Bound& c) {
  // Slopes are off by 3 roundings and intercepts by 6, and each product adds 4: under 32 in all.
  const double size = 4 * (a.size + b.size + c.size) * (std::abs(a.slope) + std::abs(c.slope));
  return {(b.intercept - a.intercept) * (c.slope - a.slope) -
              (c.intercept - a.intercept) * (b.slope - a.slope),
          0x1p-50 * size + Bounded::kUnderflow};
}

// The bounds on one region from one side, without those that their neighbours imply. Nearly all
// are implied, unpredictably, so they are first thinned in batches by loops that do not branch.
class Envelope {
 public:
  std::vector<Bound> release() { return std::move(bounds_); }

  void add(const Plane& points, Pair rightward, double side) {
    waiting_[waiting_count_++] = rightward;
    if (waiting_count_ == kBatch) flush(points, side);
  }

  [[gnu::noinline]] void flush(const Plane& points, double side) {
    std::array<Bound, kBatch> batch;
    std::size_t size = std::exchange(waiting_count_, 0);
    for (std::size_t i = 0; i < size; ++i) batch[i] = bound_through(points, waiting_[i], side);
    for (int round = 0; round < 4 && size > 2; ++round) size = thin({batch.data(), size});
    for (std::size_t i = 0; i < size; ++i) {
      while (bounds_.size() > 1 &&
             is_implied(points, bounds_.end()[-2], bounds_.back(), batch[i])) {
        bounds_.pop_back();
      }
      bounds_.push_back(batch[i]);
    }
  }

 private:
  static constexpr std::size_t kBatch = 64;

  static std::size_t thin(std::span<Bound> bounds) {
    std::array<bool, kBatch> is_kept{};
    for (std::size_t i = 1; i + 1 < bounds.size(); ++i) {
      const Bounded depth = bulge(bounds[i - 1], bounds[i], bounds[i + 1]);
      is_kept[i] = !(depth.value < -depth.error);
    }
    is_kept[bounds.size() - 1] = true;
    std::size_t kept = 1;
    for (std::size_t i = 1; i < bounds.size(); ++i) {
      bounds[kept] = bounds[i];
      kept += static_cast<std::size_t>(is_kept[i]);
    }
    return kept;
  }

  static bool is_implied(const Plane& points, const Bound& a, const Bound& b, const Bound& c) {
    const Bounded depth = bulge(a, b, c);
    if (depth.is_within(1)) return depth.value < 0;
    return side_of(points, c.halfplane(), {a.halfplane(), b.halfplane()}) <= 0;
  }

  std::size_t waiting_count_ = 0;
  std::array<Pair, kBatch> waiting_ = {};
  std::vector<Bound> bounds_;
};

// The levels of all counts across two directions, from which outlines start.
class Parallelograms {
 public:
  Parallelograms(const Cloud& cloud, const std::array<Pair, 2>& axes)
      : points_(cloud.points()), axes_(axes) {
    for (int i = 0; i < 2; ++i) {
      orders_[i] = identity_order(cloud.size());
      sort_exactly(std::span(orders_[i]),
                   [&](Index row, Index pivot) { return points_.cross(axes[i], {pivot, row}); });
    }
  }

  Outline at(Index count) const {
    const std::size_t opposite = orders_[0].size() - count;
    return {points_,
            {Halfplane{axes_[0], orders_[0][count - 1]}, Halfplane{axes_[1], orders_[1][count - 1]},
             Halfplane{reversed(axes_[0]), orders_[0][opposite]},
             Halfplane{reversed(axes_[1]), orders_[1][opposite]}}};
  }

  // Nothing for the direction of a side.
  std::optional<int> quarter_of(Pair direction) const {
    const int first = points_.turn(axes_[0], direction);
    const int second = points_.turn(axes_[1], direction);
    if (first == 0 || second == 0) return std::nullopt;
    return (first > 0 ? 0 : 2) + (first == second ? 1 : 0);
  }

 private:
  const Plane& points_;
  std::array<Pair, 2> axes_;
  std::array<std::vector<Index>, 2> orders_;
};

// The first is vertical if any two rows are.
std::array<Pair, 2> axes_for(const Cloud& cloud, const DualLines& lines) {
  const Plane& sorted = lines.points();
  for (Index line = 1; line < lines.size(); ++line) {
    if (sorted.x().difference(line, line - 1) == 0 && !sorted.coincide(line, line - 1)) {
      return {Pair{lines.row_of(line - 1), lines.row_of(line)},
              Pair{lines.row_of(lines.size() - 1), lines.row_of(0)}};
    }
  }
  return cloud.axes();
}

// For each count from 1, its envelope from below and from above.
std::vector<std::array<Envelope, 2>> sweep_bounds(const Plane& points, const DualLines& lines,
                                                  Index deepest) {
  std::vector<std::array<Envelope, 2>> envelopes(deepest);
  Progress progress(static_cast<double>(pairs_among(lines.size())));
  Count unreported = 0;
  sweep(SweepMethod::topological, lines, [&](const Vertex& vertex) {
    const Pair crossing = vertex.crossing();
    const Pair rows{lines.row_of(crossing.first), lines.row_of(crossing.second)};
    const auto add = [&](Index outside, int side) {
      const Index end = std::min(outside + vertex.levels.size() - 1, deepest);
      for (Index i = outside; i < end; ++i) envelopes[i][side].add(points, rows, 1 - 2 * side);
    };
    add(vertex.below(), 0);
    add(vertex.above(), 1);
    unreported += pairs_among(vertex.levels.size());
    if (unreported >= 1 << 16) progress.advance(static_cast<double>(std::exchange(unreported, 0)));
  });
  for (auto& [lower, upper] : envelopes) {
    lower.flush(points, 1);
    upper.flush(points, -1);
  }
  return envelopes;
}

}  // namespace

std::vector<Region> all_regions(const Cloud& cloud) {
  const Index deepest = deepest_region(cloud).count;
  std::array<Pair, 2> axes = cloud.axes();
  std::vector<std::array<Envelope, 2>> envelopes;
  if (cloud.dimension() == 2) {
    const DualLines lines(cloud.points().x(), cloud.points().y());
    axes = axes_for(cloud, lines);
    envelopes = sweep_bounds(cloud.points(), lines, deepest);
  }

  const Parallelograms starts(cloud, axes);
  std::vector<Region> regions(deepest);
  parallel_for(deepest, 64, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      Outline outline = starts.at(i + 1);
      for (int side = 0; side < 2 && !envelopes.empty(); ++side) {
        for (const Bound& bound : envelopes[i][side].release()) {
          const auto quarter = starts.quarter_of(bound.along);
          if (quarter) outline.cut({bound.halfplane(), *quarter});
        }
      }
      regions[i] = {i + 1, outline.polygon()};
    }
  });
  return regions;
}

}  // namespace leadline::regions
