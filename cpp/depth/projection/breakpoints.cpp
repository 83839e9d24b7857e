#include "depth/projection/breakpoints.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "depth/projection/sieve.hpp"
#include "support/job.hpp"
#include "support/random.hpp"

namespace leadline::projection {
namespace {

constexpr std::size_t kFewPoints = 20;
constexpr int kMaxSplits = 44;
// Points in line with a view stay candidates however narrow the arc about it.
constexpr int kMaxIdleSplits = 4;

// Counterclockwise, and at most a quarter turn of the frame.
struct Arc {
  Chord start;
  Chord end;
  Candidates middle;
  Candidates spread;
  // The frame's floats have stopped telling its candidates apart, as when data has two scales.
  bool is_frameless = false;

  std::size_t size() const { return middle.points.size() + spread.points.size(); }
};

// Heights over one point, without the frame, in units of a typical one.
class AccurateHeights {
 public:
  AccurateHeights(const Chords& points, const Chord& view, Index base, std::span<const Index> some)
      : points_(points), view_(view), base_(base) {
    std::array<double, 7> sizes{};
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      sizes[i] = std::abs(height(some[i * some.size() / sizes.size()]));
    }
    std::ranges::sort(sizes);
    unit_ = std::clamp(sizes[sizes.size() / 2], 1e-150, 1e150);
  }

  Interval operator()(Index i) const {
    constexpr double kLargest = 1e150;
    if (i % 1024 == 0) checkpoint();
    const double value = std::clamp(height(i) / unit_, -kLargest, kLargest);
    const double error = 0x1p-44 * std::abs(value) + 1e-150;
    return {value == -kLargest ? -HUGE_VAL : value - error,
            value == kLargest ? HUGE_VAL : value + error};
  }

 private:
  double height(Index i) const { return points_.accurate_cross(view_, points_.between(base_, i)); }

  const Chords& points_;
  const Chord& view_;
  Index base_;
  double unit_ = 1;
};

class Finder {
 public:
  Finder(const Chords& points, std::span<const Index> weights, std::vector<Breakpoint>& found)
      : points_(points),
        weights_(weights),
        found_(found),
        sides_(weights.size()),
        sieve_(weights) {}

  void search(Arc arc, int splits = 0, int idle_splits = 0) {
    checkpoint();
    const std::size_t before = arc.size();
    if (before > kFewPoints) narrow(arc, Sieve::Effort::level);
    if (arc.size() > kFewPoints && 4 * arc.size() > 3 * before) narrow(arc, Sieve::Effort::tilted);
    if (arc.size() <= kFewPoints) return walk(arc);
    idle_splits = arc.size() == before ? idle_splits + 1 : 0;
    if (splits == kMaxSplits || idle_splits > kMaxIdleSplits) {
      if (arc.is_frameless || arc.size() <= 4 * kFewPoints) return walk(arc);
      arc.is_frameless = true;
      return search(std::move(arc));
    }
    const Rough halfway = 0.5 * (arc.start.rough + arc.end.rough);
    const auto split =
        arc.is_frameless ? any_crossing(arc) : points_.direction(halfway.x, halfway.y);
    if (!split) return walk(arc);
    search({arc.start, *split, arc.middle, arc.spread, arc.is_frameless}, splits + 1, idle_splits);
    arc.start = *split;
    search(std::move(arc), splits + 1, idle_splits);
  }

 private:
  void narrow(Arc& arc, Sieve::Effort effort) {
    const auto keep_middles = [&](const auto& band_of) {
      bands_.clear();
      for (const Index i : arc.middle.points) bands_.push_back(band_of(i));
      const Band median = sieve_.keep_middle(arc.middle, bands_, effort);
      bands_.clear();
      for (const Index i : arc.spread.points) bands_.push_back(distance(band_of(i), median));
      sieve_.keep_middle(arc.spread, bands_, effort);
    };
    if (arc.is_frameless) {
      const Index base = any_of(arc.middle);
      const AccurateHeights first(points_, arc.start, base, arc.spread.points);
      const AccurateHeights last(points_, arc.end, base, arc.spread.points);
      return keep_middles([&](Index i) { return Band{first(i), last(i)}; });
    }
    keep_middles([&](Index i) {
      const Rough& point = points_[i];
      const double first = cross(arc.start.rough, point).value;
      const double last = cross(arc.end.rough, point).value;
      return Band{{first - point.error, first + point.error},
                  {last - point.error, last + point.error}};
    });
  }

  Index any_of(const Candidates& candidates) {
    return candidates.points[random_.below(candidates.points.size())];
  }

  // A view strictly inside the arc in which two candidates are level.
  std::optional<Chord> any_crossing(const Arc& arc) {
    for (std::size_t trial = 0; trial < 4 * arc.size(); ++trial) {
      const Candidates& candidates = trial % 2 == 0 ? arc.middle : arc.spread;
      const Index from = any_of(candidates);
      const Chord chord = points_.between(from, any_of(candidates));
      if (points_.turn(arc.start, chord) > 0 && points_.turn(chord, arc.end) > 0) return chord;
    }
    return std::nullopt;
  }

  void walk(Arc& arc) {
    for (Chord view = arc.start;;) {
      if (arc.size() > kFewPoints) checkpoint();
      const auto sign_after = [&](const Chord& chord) {
        const int now = points_.turn(view, chord);
        return now != 0 ? now : points_.turn(arc.end, chord);
      };
      // The first view at which a chord, whose height is not negative now, has lost it.
      Chord next = arc.end;
      bool has_change = false;
      const auto watch = [&](const Chord& chord) {
        if (points_.turn(next, chord) >= 0) return;
        next = chord;
        has_change = true;
      };

      const auto rise = [&](Index from, Index to) { return points_.between(from, to); };
      const Pair middle = order(arc.middle, rise, sign_after,
                                [&](Index from, Index to, bool) { watch(rise(from, to)); });

      // Its height is the sum of both points' offsets from the median, times the side.
      const auto offsets = [&](Index i, Index j, int side) {
        return points_.sum({middle.first, i}, {middle.second, j}, side);
      };
      for (const Index i : arc.spread.points) sides_[i] = sign_after(offsets(i, i, 1)) < 0 ? -1 : 1;
      // How much further from the median `to` is than `from`, if that is on the given side.
      const auto excess_over = [&](Index from, int side, Index to) {
        if (side != sides_[to]) return offsets(from, to, sides_[to]);
        return side > 0 ? rise(from, to) : rise(to, from);
      };
      const auto excess = [&](Index from, Index to) { return excess_over(from, sides_[from], to); };
      const Pair spread =
          order(arc.spread, excess, sign_after, [&](Index from, Index to, bool is_to_middle) {
            watch(excess(from, to));
            if (is_to_middle) watch(excess_over(from, -sides_[from], to));
          });
      watch(offsets(spread.first, spread.first, sides_[spread.first]));
      watch(offsets(spread.second, spread.second, sides_[spread.second]));

      found_.push_back({view, middle, spread});
      if (!has_change) return;
      view = next;
    }
  }

  // Sorts the candidates, and returns the two middle ones. Calls keep(lesser, greater, whether the
  // greater is a middle one) on the pairs whose order keeps those in their ranks.
  template <class Difference, class Sign, class Keep>
  Pair order(Candidates& candidates, const Difference& difference, const Sign& sign,
             const Keep& keep) const {
    std::vector<Index>& points = candidates.points;
    std::ranges::sort(points, [&](Index i, Index j) { return sign(difference(i, j)) > 0; });
    const auto position_of = [&](Index rank) {
      std::size_t position = 0;
      for (; rank >= weights_[points[position]]; ++position) rank -= weights_[points[position]];
      return position;
    };
    const std::size_t lower = position_of(candidates.lower_rank);
    const std::size_t upper = position_of(candidates.upper_rank);
    for (std::size_t i = 0; i < lower; ++i) keep(points[i], points[lower], true);
    if (lower != upper) keep(points[lower], points[upper], true);
    for (std::size_t i = upper + 1; i < points.size(); ++i) keep(points[upper], points[i], false);
    return {points[lower], points[upper]};
  }

  const Chords& points_;
  std::span<const Index> weights_;
  std::vector<Breakpoint>& found_;
  std::vector<int> sides_;
  Sieve sieve_;
  Random random_;
  std::vector<Band> bands_;
};

}  // namespace

std::vector<Breakpoint> breakpoints(const Chords& points, std::span<const Index> weights) {
  const Index rows = std::reduce(weights.begin(), weights.end());
  const Candidates all{identity_order(weights.size()), (rows - 1) / 2, rows / 2};
  const bool exceeds_frame =
      std::ranges::any_of(all.points, [&](Index i) { return points[i].error == HUGE_VAL; });
  // Bounds over wider arcs would drop hardly a point.
  const std::size_t arcs = 2 * weights.size() <= kFewPoints ? 2 : 16;
  const auto boundary = [&](std::size_t i) {
    const double x = 1 - 2 * static_cast<double>(i) / static_cast<double>(arcs);
    return points.direction(x, 1 - std::abs(x));
  };

  std::vector<std::vector<Breakpoint>> parts(arcs);
  Progress progress(static_cast<double>(arcs));
  parallel_for(arcs, weights.size() < 200 ? arcs : 1, [&](std::size_t begin, std::size_t end) {
    Finder finder(points, weights, parts[begin]);
    for (std::size_t i = begin; i < end; ++i) {
      finder.search({boundary(i), boundary(i + 1), all, all, exceeds_frame});
      progress.advance();
    }
  });
  std::vector<Breakpoint> found;
  found.reserve(std::transform_reduce(parts.begin(), parts.end(), std::size_t{0}, std::plus(),
                                      [](const auto& part) { return part.size(); }));
  for (std::vector<Breakpoint>& part : parts) {
    checkpoint();
    std::ranges::copy(std::exchange(part, {}), std::back_inserter(found));
  }
  return found;
}

}  // namespace leadline::projection
