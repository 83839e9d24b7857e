#include "regression/theil_sen.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <string>

#include "geometry/sites.hpp"
#include "regression/slope_selection.hpp"

namespace leadline {
namespace {

Slab all_slopes(const DualLines& lines) {
  Slab slab = Slab::whole(lines);
  if (slab.crossings() == 0) throw std::invalid_argument("all x are equal, so no line fits");
  return slab;
}

// The line with the mean slope of two crossings.
LinearFit line_between(const DualLines& lines, Pair lower, Pair upper, const Table& table) {
  const Plane& points = lines.points();
  if (points.turn(lower, upper) == 0) upper = lower;
  const Rational slope = (points.slope(lower) + points.slope(upper)) / 2;
  std::vector<Index> support;
  for (const Index line : {lower.first, lower.second, upper.first, upper.second}) {
    support.push_back(lines.row_of(line));
  }
  std::ranges::sort(support);
  support.erase(std::unique(support.begin(), support.end()), support.end());
  return to_user_units({median_intercept(points, slope), {slope}, support}, table);
}

// The ranks of the ends of Sen's interval, from the variance of Kendall's statistic.
std::array<Count, 2> interval_ranks(const Table& table, Count slopes, double normal_quantile) {
  const auto spread = [](__int128_t size) { return size * (size - 1) * (2 * size + 5); };
  __int128_t variance = spread(table[0].size());
  for (const Column& column : table) {
    lexicographic_order({&column.values},
                        [&](std::span<Index> tied) { variance -= spread(tied.size()); });
  }
  const double reach =
      normal_quantile * std::sqrt(std::max(static_cast<double>(variance), 0.0) / 18);
  const auto count = static_cast<double>(slopes);
  const auto clip = [&](double rank) {
    return std::min(static_cast<Count>(std::max(rank, 0.0)), slopes - 1);
  };
  return {clip(std::nearbyint((count - reach) / 2) - 1), clip(std::nearbyint((count + reach) / 2))};
}

}  // namespace

LinearFit select_slope(const Table& table, Count rank) {
  const DualLines lines(table.at(0).values, table.at(1).values);
  const Slab slab = all_slopes(lines);
  if (rank >= slab.crossings()) {
    throw std::invalid_argument("k must be below " + std::to_string(slab.crossings()) +
                                ", the number of pairs with distinct x");
  }
  const Pair crossing = select_crossings(lines, slab, std::array{rank}).front();
  return line_between(lines, crossing, crossing, table);
}

TheilSen theil_sen(const Table& table, std::optional<double> normal_quantile) {
  const DualLines lines(table.at(0).values, table.at(1).values);
  const Slab slab = all_slopes(lines);
  std::vector<Count> ranks{(slab.crossings() - 1) / 2, slab.crossings() / 2};
  if (normal_quantile) {
    const auto ends = interval_ranks(table, slab.crossings(), *normal_quantile);
    ranks.insert(ranks.end(), ends.begin(), ends.end());
  }
  const std::vector<Pair> crossings = select_crossings(lines, slab, ranks);

  TheilSen result{line_between(lines, crossings[0], crossings[1], table), {}};
  if (normal_quantile) {
    const Rational unit = table[1].scale.unit / table[0].scale.unit;
    result.interval = {lines.points().slope(crossings[2]) * unit,
                       lines.points().slope(crossings[3]) * unit};
  }
  return result;
}

}  // namespace leadline
