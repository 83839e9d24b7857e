#include "depth/projection/line.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "depth/medcouple.hpp"
#include "support/job.hpp"

namespace leadline::projection {
namespace {

constexpr double kAccuracy = 0x1p-48;

// A spread is the mean distance of two values from the median.
struct Spread {
  Index first;
  Index second;
};

template <class As>
auto quartile(const Numbers& values, std::size_t quarters, As as) {
  const std::size_t position = quarters * (values.size() - 1);
  const auto before = as(values[position / 4]);
  const double share = static_cast<double>(position % 4) / 4;
  return before + as(share) * (as(values[(position + 3) / 4]) - before);
}

// Twice the offset from the median, times the point's denominator.
auto twice_offset(const Numbers& values, Ratio point) {
  return [&values, point](auto as) {
    return -(point.offset_of(values[(values.size() - 1) / 2], as) +
             point.offset_of(values[values.size() / 2], as));
  };
}

// The values nearest to the median form a run, whose farther end has the run's length as its rank.
Index by_distance(const Numbers& values, Index rank) {
  const auto reaches_further_down = [&](Index low, Index high) {
    return sign_of([&](auto as) {
             return twice_offset(values, {values[low]})(as) +
                    twice_offset(values, {values[high]})(as);
           }) < 0;
  };
  const auto starts = std::views::iota(Index{0}, static_cast<Index>(values.size() - 1 - rank));
  const auto start = static_cast<Index>(
      std::ranges::partition_point(
          starts, [&](Index low) { return reaches_further_down(low, low + rank + 1); }) -
      starts.begin());
  return reaches_further_down(start, start + rank) ? start : start + rank;
}

// Twice the spread.
auto twice_spread(const Numbers& values, Spread spread) {
  const auto half_sign = [&](Index i) { return 0.5 * sign_of(twice_offset(values, {values[i]})); };
  return [&values, spread, first = half_sign(spread.first),
          second = half_sign(spread.second)](auto as) {
    return as(first) * twice_offset(values, {values[spread.first]})(as) +
           as(second) * twice_offset(values, {values[spread.second]})(as);
  };
}

}  // namespace

Whiskers adjusted_whiskers(const Numbers& sorted_values) {
  const double skew = medcouple_of_sorted(sorted_values);
  const auto positions = std::views::iota(Index{0}, static_cast<Index>(sorted_values.size()));
  // How many values lie below the fence, or on it if asked.
  const auto count_below = [&](std::size_t quarters, double reach, bool with_ties) {
    const auto is_below = [&](Index i) {
      return sign_of([&](auto as) {
               const auto range = quartile(sorted_values, 3, as) - quartile(sorted_values, 1, as);
               return as(sorted_values[i]) - quartile(sorted_values, quarters, as) -
                      as(reach) * range;
             }) < int{with_ties};
    };
    return static_cast<Index>(std::ranges::partition_point(positions, is_below) -
                              positions.begin());
  };
  return {count_below(1, -1.5 * std::exp((skew < 0 ? -3 : -4) * skew), false),
          count_below(3, 1.5 * std::exp((skew < 0 ? 4 : 3) * skew), true) - 1};
}

std::vector<double> on_line(const Numbers& values, const Ratios& queries, bool is_adjusted) {
  const Numbers ordered = sorted(values);
  const auto size = static_cast<Index>(ordered.size());
  Spread below{by_distance(ordered, (size - 1) / 2), by_distance(ordered, size / 2)};
  Spread above = below;
  if (is_adjusted) {
    const auto [lower, upper] = adjusted_whiskers(ordered);
    below = {lower, lower};
    above = {upper, upper};
  }
  const std::array spreads{twice_spread(ordered, below), twice_spread(ordered, above)};
  const std::array units{estimate(spreads[0], kAccuracy), estimate(spreads[1], kAccuracy)};
  const double lower_middle = ordered.rounded()[(size - 1) / 2];
  const double upper_middle = ordered.rounded()[size / 2];

  const auto outlyingness_of = [&](Ratio query) -> double {
    const auto offset = twice_offset(ordered, query);
    const double z = query.numerator.rounded;
    // Beyond both middle values nothing cancels.
    const bool is_plain =
        query.is_double() && !ordered.is_wide() && (z <= lower_middle || z >= upper_middle);
    const double top =
        is_plain ? (z - lower_middle) + (z - upper_middle) : estimate(offset, kAccuracy);
    const std::size_t side = top > 0;
    if (units[side] == 0) return top == 0 ? 0 : HUGE_VAL;
    const auto unit = [&](auto as) { return spreads[side](as) * as(query.denominator); };
    const double bottom = query.is_double() ? units[side] : estimate(unit, kAccuracy);
    return std::abs(estimate_ratio(top, bottom, offset, unit));
  };
  std::vector<double> result(queries.size());
  parallel_for(result.size(), 1 << 15, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) result[i] = outlyingness_of(queries[i]);
  });
  return result;
}

}  // namespace leadline::projection
