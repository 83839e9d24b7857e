// Medians of slopes are means of a few pairs' slopes. All pairs here point to the right.
#pragma once

#include <array>
#include <span>

#include "exact/fraction.hpp"
#include "geometry/dual_lines.hpp"
#include "regression/linear_fit.hpp"

namespace leadline {

// The lower and the upper middle one of some slopes. They are one pair if their number is odd.
using MiddlePairs = std::array<Pair, 2>;

// The mean slope of one pair or more, for staged formulas.
template <class As>
auto mean_slope(const Plane& points, std::span<const Pair> pairs, As as) {
  const auto slope = [&](Pair pair) {
    return Fraction<decltype(as(0))>{as(points.y()[pair.second]) - as(points.y()[pair.first]),
                                     as(points.x()[pair.second]) - as(points.x()[pair.first])};
  };
  auto mean = slope(pairs.front());
  for (const Pair pair : pairs.subspan(1)) mean = mean + slope(pair);
  mean.bottom = mean.bottom * as(static_cast<double>(pairs.size()));
  return mean;
}

// The same mean from fewer pairs, where the second half repeats the first.
std::span<const Pair> without_repeats(std::span<const Pair> pairs);

// Orders medians by value, as a `difference` for ordering.hpp.
double median_difference(const Plane& points, const MiddlePairs& median, const MiddlePairs& pivot);

// The line with this stored slope and the median intercept, in the user's units. Its support is the
// rows of the crossings that gave the slope, or of the first if all have one slope.
LinearFit line_with_slope(const DualLines& lines, const Rational& slope,
                          std::span<const Pair> crossings, const Table& table);

// The same for the mean slope of the crossings.
LinearFit line_between(const DualLines& lines, std::span<const Pair> crossings, const Table& table);

// Throws unless there are slopes: pairs with distinct x.
void require_slopes(Count slopes);

}  // namespace leadline
