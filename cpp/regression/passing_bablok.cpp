#include "regression/passing_bablok.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <utility>
#include <vector>

#include "regression/kendall.hpp"
#include "regression/mean_slope.hpp"
#include "regression/slope_selection.hpp"

namespace leadline {
namespace {

Count equal_pairs(const Plane& points) {
  Count pairs = 0;
  Count earlier = 0;
  for (Index i = 1; i < points.size(); ++i) {
    earlier = points.coincide(i - 1, i) ? earlier + 1 : 0;
    pairs += earlier;
  }
  return pairs;
}

// The list of pairs whose median is taken. It starts from a wall: at slope 0 or -1.
class PairList {
 public:
  PairList(const DualLines& lines, const Table& table, bool is_equivariant)
      : lines_(lines),
        is_equivariant_(is_equivariant),
        wall_(lines.wall_at(Ratios(
            std::array{is_equivariant ? 0 : -table[0].scale.unit / table[1].scale.unit})[0])),
        sides_(Slab::whole(lines).split(wall_)) {
    require_slopes(all_slopes());
  }

  Count size() const {
    return pairs_among(lines_.size()) - equal_pairs(lines_.points()) -
           (is_equivariant_ ? 0 : wall_.crossings);
  }

  // The pairs before the vertical ones.
  Count finite() const { return is_equivariant_ ? all_slopes() : sides_.second.crossings(); }

  // The ranks must be finite.
  std::vector<Pair> select(std::span<const Count> ranks) const {
    if (!is_equivariant_) return select_crossings(lines_, sides_.second, ranks);
    std::vector<Count> tilted;
    for (const Count rank : ranks) {
      if (rank >= wall_.crossings) tilted.push_back(rank - wall_.crossings);
    }
    const std::vector<Pair> found =
        select_by_steepness(lines_, sides_.first, sides_.second, tilted);
    const Pair level = tilted.size() < ranks.size() ? level_pair() : Pair{};
    std::vector<Pair> pairs;
    auto next = found.begin();
    for (const Count rank : ranks) pairs.push_back(rank < wall_.crossings ? level : *next++);
    return pairs;
  }

  // What a pair stands for: in the equivariant kind, its slope with the sign of Kendall's tau.
  Rational slope(Pair pair) const {
    const Rational value = lines_.points().slope(pair);
    return !is_equivariant_ ? value : is_falling() ? -abs(value) : abs(value);
  }

  bool is_falling() const {
    return is_equivariant_ && sides_.first.crossings() > sides_.second.crossings();
  }

 private:
  Count all_slopes() const {
    return sides_.first.crossings() + wall_.crossings + sides_.second.crossings();
  }

  Pair level_pair() const {
    Random random;
    return Slab(wall_.before, wall_.after).sample(1, random).front();
  }

  const DualLines& lines_;
  bool is_equivariant_;
  Wall wall_;
  std::pair<Slab, Slab> sides_;
};

// The median intercept at each end of the slope's interval. As the slope grows without bound, that
// heads for the infinity opposite to the sign of the median x.
OpenInterval intercepts_at(const OpenInterval& slopes, const Plane& points, const Table& table) {
  std::vector<Rational> finite;
  for (const auto& slope : {slopes.low, slopes.high}) {
    if (!slope) continue;
    const LinearFit line{median_intercept(points, *slope), {*slope}, {}};
    finite.push_back(to_user_units(line, table).intercept);
  }
  if (finite.empty()) return {};
  if (finite.size() == 2) return {std::ranges::min(finite), std::ranges::max(finite)};
  const std::size_t size = points.size();
  const Rational middle = (points.x().exact((size - 1) / 2) + points.x().exact(size / 2)) / 2;
  const int heading = table[0].scale.to_user(middle).sign() * (slopes.high ? 1 : -1);
  if (heading == 0) return {};
  return heading > 0 ? OpenInterval{finite[0], {}} : OpenInterval{{}, finite[0]};
}

}  // namespace

PassingBablok passing_bablok(const Table& table, std::optional<double> normal_quantile,
                             bool is_equivariant) {
  const DualLines lines(table.at(0).values, table.at(1).values);
  const PairList list(lines, table, is_equivariant);
  const Count size = list.size();
  if (size / 2 >= list.finite()) {
    throw std::invalid_argument(
        is_equivariant ? "half of the pairs have equal x, so the median slope is infinite"
                       : "half of the pairs have equal x or a slope of -1 or less, so the shifted "
                         "median is not finite; equivariant=True fits falling data");
  }

  // The lower end, counted from 1, is as far from the start of the list as the upper from its end.
  std::vector<Count> ranks{(size - 1) / 2, size / 2};
  if (normal_quantile) {
    const double reach = *normal_quantile * kendall_deviation(lines.size());
    const double depth = std::nearbyint((static_cast<double>(size) - reach) / 2);
    if (depth >= 1) {
      const Count lower = std::min(static_cast<Count>(depth) - 1, ranks.front());
      ranks.push_back(lower);
      if (size - 1 - lower < list.finite()) ranks.push_back(size - 1 - lower);
    }
  }
  const std::vector<Pair> pairs = list.select(ranks);

  OpenInterval slopes;
  if (pairs.size() > 2) slopes.low = list.slope(pairs[2]);
  if (pairs.size() > 3) slopes.high = list.slope(pairs[3]);
  if (list.is_falling()) std::swap(slopes.low, slopes.high);
  const OpenInterval intercepts = intercepts_at(slopes, lines.points(), table);
  for (auto* end : {&slopes.low, &slopes.high}) {
    if (*end) **end *= table[1].scale.unit / table[0].scale.unit;
  }
  const Rational slope = (list.slope(pairs[0]) + list.slope(pairs[1])) / 2;
  return {line_with_slope(lines, slope, std::span(pairs).first(2), table), slopes, intercepts};
}

}  // namespace leadline
