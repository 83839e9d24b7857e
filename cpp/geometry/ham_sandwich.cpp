#include "geometry/ham_sandwich.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "exact/ordering.hpp"
#include "support/random.hpp"

namespace leadline {
namespace {

// The order of the dual lines just to one side of a wall. With no wall, it is that far to that
// side.
class Side {
 public:
  static Side left_of(const Plane& points, std::optional<Pair> wall) {
    return {points, wall, false};
  }
  static Side right_of(const Plane& points, std::optional<Pair> wall) {
    return {points, wall, true};
  }

  bool is_below(Index line, Index other) const {
    const int sign = wall_ ? points_->turn(*wall_, {other, line}) : 0;
    return sign != 0 ? sign < 0 : wins_tie(line, other);
  }

  // The lines that meet the level on the wall. Reorders the level's lines.
  std::span<Index> meeting(Level& level) const {
    if (!wall_) return level.lines;
    return select_exactly(std::span(level.lines), level.rank, [&](Index line, Index pivot) {
      return points_->cross(*wall_, {pivot, line});
    });
  }

  Index line_on(Level& level, std::span<Index> meeting) const {
    const auto nth = meeting.begin() + (&level.lines[level.rank] - meeting.data());
    std::nth_element(meeting.begin(), nth, meeting.end(),
                     [&](Index line, Index other) { return wins_tie(line, other); });
    return *nth;
  }

  Index line_on(Level& level) const { return line_on(level, meeting(level)); }

  bool is_below(Level& level, Level& other) const {
    return is_below(line_on(level), line_on(other));
  }

 private:
  Side(const Plane& points, std::optional<Pair> wall, bool is_right)
      : points_(&points), wall_(wall), is_right_(is_right) {}

  bool wins_tie(Index line, Index other) const {
    const bool has_crossed = is_right_ && points_->x().difference(line, other) != 0;
    return has_crossed ? line > other : line < other;
  }

  const Plane* points_;
  std::optional<Pair> wall_;
  bool is_right_;
};

// Some lines of a level's set, and two ranks among them that very likely enclose the level.
struct Sample {
  Sample(const Level& level, Random& random) {
    constexpr std::size_t kFew = 64;
    const std::size_t size = level.lines.size();
    const auto stride = size <= kFew ? 1 : static_cast<std::size_t>(std::cbrt(size));
    for (std::size_t begin = 0; begin + stride <= size; begin += stride) {
      lines.push_back(level.lines[begin + random.below(stride)]);
    }
    const auto margin = stride == 1 ? 0 : static_cast<std::size_t>(1.3 * std::sqrt(lines.size()));
    const std::size_t rank = std::min(level.rank / stride, lines.size() - 1);
    low = rank - std::min(rank, margin);
    high = std::min(rank + margin, lines.size() - 1);
  }

  std::vector<Index> lines;
  std::size_t low;
  std::size_t high;
};

// How far two orders of the same lines can be read, while at most `limit` lines have been seen.
template <class Iterator>
std::size_t common_depth(const Iterator& first, const Iterator& second, std::size_t size,
                         std::size_t limit) {
  std::vector<bool> is_seen(size);
  std::size_t seen = 0;
  for (std::size_t depth = 0;; ++depth) {
    for (const Index line : {first[depth], second[depth]}) {
      seen += !is_seen[line];
      is_seen[line] = true;
    }
    if (seen > limit) return depth;
  }
}

// Drops lines that stay on one side of the level between `left` and `right`. A line below a floor
// at both sides is below all that are above it at both, so it can go if few others dip below.
Level pruned(const Level& level, const Side& left, const Side& right, Random& random) {
  const Sample sample(level, random);
  const std::size_t size = sample.lines.size();
  const auto order_at = [&](const Side& side) {
    std::vector<Index> order = identity_order(size);
    std::ranges::sort(
        order, [&](Index i, Index j) { return side.is_below(sample.lines[i], sample.lines[j]); });
    return order;
  };
  const std::vector<Index> at_left = order_at(left);
  const std::vector<Index> at_right = order_at(right);
  const std::size_t floor = common_depth(at_left.begin(), at_right.begin(), size, sample.low);
  const std::size_t ceiling =
      size - 1 - common_depth(at_left.rbegin(), at_right.rbegin(), size, size - 1 - sample.high);
  const auto pivots = [&](std::size_t rank) {
    return std::array{sample.lines[at_left[rank]], sample.lines[at_right[rank]]};
  };
  const auto floors = pivots(floor);
  const auto ceilings = pivots(ceiling);

  Level kept{{}, level.rank};
  std::size_t dipping = 0;
  std::size_t rising = 0;
  interruptible_for(level.lines.size(), [&](std::size_t i) {
    const Index line = level.lines[i];
    const int lows = left.is_below(line, floors[0]) + right.is_below(line, floors[1]);
    const int highs = left.is_below(ceilings[0], line) + right.is_below(ceilings[1], line);
    dipping += lows > 0;
    rising += highs > 0;
    kept.rank -= lows == 2;
    if (std::max(lows, highs) < 2) kept.lines.push_back(line);
  });
  const bool is_safe = dipping <= level.rank && rising < level.lines.size() - level.rank;
  return is_safe ? kept : level;
}

// `lower` is below `upper` at the left side of the slab, and not at its right.
class CrossingSearch {
 public:
  CrossingSearch(const Plane& points, Level lower, Level upper)
      : points_(points),
        lower_(std::move(lower)),
        upper_(std::move(upper)),
        left_(Side::left_of(points, {})),
        right_(Side::right_of(points, {})) {}

  Pair run() {
    constexpr std::size_t kWorthAGuess = 2000;
    while (true) {
      checkpoint();
      if (std::min(lower_.lines.size(), upper_.lines.size()) > kWorthAGuess) guess();
      if (const auto crossing = bisect(random_walls(7))) return *crossing;
      lower_ = pruned(lower_, left_, right_, random_);
      upper_ = pruned(upper_, left_, right_, random_);
    }
  }

 private:
  std::size_t size() const { return lower_.lines.size() + upper_.lines.size(); }

  Index random_line() {
    const std::size_t i = random_.below(size());
    return i < lower_.lines.size() ? lower_.lines[i] : upper_.lines[i - lower_.lines.size()];
  }

  // Up to `count` crossings inside the slab, by strictly rising slope.
  std::vector<Pair> random_walls(std::size_t count) {
    std::vector<Pair> walls;
    for (std::size_t tries = 0; tries < 256 * count && walls.size() < count; ++tries) {
      const auto [first, second] = std::minmax({random_line(), random_line()});
      if (left_.is_below(first, second) && right_.is_below(second, first)) {
        walls.push_back({first, second});
      }
    }
    std::ranges::sort(walls, [&](Pair u, Pair v) { return points_.turn(u, v) > 0; });
    const auto repeats =
        std::ranges::unique(walls, [&](Pair u, Pair v) { return points_.turn(u, v) == 0; });
    walls.erase(repeats.begin(), repeats.end());
    return walls;
  }

  std::optional<Pair> bisect(std::span<const Pair> walls) {
    while (!walls.empty()) {
      const std::size_t middle = walls.size() / 2;
      const Side before = Side::left_of(points_, walls[middle]);
      const Side after = Side::right_of(points_, walls[middle]);
      const std::span<Index> on_lower = before.meeting(lower_);
      const std::span<Index> on_upper = before.meeting(upper_);
      const auto is_lower_below = [&](const Side& side) {
        return side.is_below(side.line_on(lower_, on_lower), side.line_on(upper_, on_upper));
      };
      if (is_lower_below(after)) {
        left_ = after;
        walls = walls.subspan(middle + 1);
      } else if (!is_lower_below(before)) {
        right_ = before;
        walls = walls.first(middle);
      } else {
        const auto [a, b] = std::ranges::minmax(on_lower);
        const auto [c, d] = std::ranges::minmax(on_upper);
        return Pair{std::min(a, c), std::max(b, d)};
      }
    }
    return std::nullopt;
  }

  // Leaps to the slab that samples suggest, if the lines that remain there confirm it.
  void guess() {
    const Sample lower(lower_, random_);
    const Sample upper(upper_, random_);
    const auto is_below = [&](Pair wall, std::size_t lower_rank, std::size_t upper_rank) {
      Level first{lower.lines, lower_rank};
      Level second{upper.lines, upper_rank};
      return Side::left_of(points_, wall).is_below(first, second);
    };
    const std::vector<Pair> walls = random_walls(128);
    const auto begin = std::ranges::partition_point(
        walls, [&](Pair wall) { return is_below(wall, lower.high, upper.low); });
    const auto end = std::partition_point(
        begin, walls.end(), [&](Pair wall) { return is_below(wall, lower.low, upper.high); });
    if (2 * (end - begin) >= std::ssize(walls)) return;

    const Side left = begin == walls.begin() ? left_ : Side::right_of(points_, begin[-1]);
    const Side right = end == walls.end() ? right_ : Side::left_of(points_, *end);
    Level near_lower = pruned(lower_, left, right, random_);
    Level near_upper = pruned(upper_, left, right, random_);
    if (!left.is_below(near_lower, near_upper) || right.is_below(near_lower, near_upper)) return;
    lower_ = std::move(near_lower);
    upper_ = std::move(near_upper);
    left_ = left;
    right_ = right;
  }

  const Plane& points_;
  Level lower_;
  Level upper_;
  Side left_;
  Side right_;
  Random random_;
};

}  // namespace

Level Level::median_of(Index begin, Index end) {
  Level level{std::vector<Index>(end - begin), (end - begin - 1) / 2};
  std::iota(level.lines.begin(), level.lines.end(), begin);
  return level;
}

std::optional<Pair> cross_levels(const DualLines& lines, Level first, Level second) {
  const Side far_left = Side::left_of(lines.points(), {});
  const Side far_right = Side::right_of(lines.points(), {});
  if (!far_left.is_below(first, second)) std::swap(first, second);
  if (!far_left.is_below(first, second) || far_right.is_below(first, second)) return std::nullopt;
  return CrossingSearch(lines.points(), std::move(first), std::move(second)).run();
}

HamSandwichCut ham_sandwich_cut(const Table& table, Index split) {
  const Column& x = table.at(0);
  const Column& y = table.at(1);
  const DualLines lines(x.values, y.values);
  std::array<Level, 2> medians;
  for (Index line = 0; line < lines.size(); ++line) {
    medians[lines.row_of(line) >= split].lines.push_back(line);
  }
  for (Level& median : medians) median.rank = (median.lines.size() - 1) / 2;
  const Index later = std::max(medians[0].lines.at(medians[0].rank),  //
                               medians[1].lines.at(medians[1].rank));

  const auto crossing = cross_levels(lines, std::move(medians[0]), std::move(medians[1]));
  if (!crossing) {
    // The levels keep their order only if the later median of x is a median of both sets.
    const Index row = lines.row_of(later);
    return {1, 0, x.user_value(row), {row}};
  }
  const auto [a, b] = std::minmax({lines.row_of(crossing->first), lines.row_of(crossing->second)});
  const Rational slope = lines.points().slope(*crossing) * y.scale.unit / x.scale.unit;
  return {-slope, 1, y.user_value(a) - slope * x.user_value(a), {a, b}};
}

}  // namespace leadline
