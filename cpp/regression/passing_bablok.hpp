// Passing-Bablok regression, for two methods that both measure with error.
//
// Both kinds are the median of an ordered list of pairs, found by slope selection in expected
// O(n log n) time and O(n) memory:
//   classical (Passing and Bablok 1983)  slopes above -1, vertical pairs, then slopes below -1
//   equivariant (Bablok and others 1988) absolute slopes, then vertical pairs
// Ties: pairs of equal rows are left out, and so in the classical kind are slopes of exactly -1.
#pragma once

#include <optional>

#include "regression/linear_fit.hpp"

namespace leadline {

// An absent end is infinite.
struct OpenInterval {
  std::optional<Rational> low;
  std::optional<Rational> high;
};

struct PassingBablok {
  LinearFit fit;  // supported by the one or two middle pairs
  OpenInterval slope;
  OpenInterval intercept;
};

// The table holds x, then y. Without a normal quantile, the intervals are left unbounded.
// Throws if the median is a vertical pair, or lies beyond them.
PassingBablok passing_bablok(const Table& table, std::optional<double> normal_quantile,
                             bool is_equivariant);

}  // namespace leadline
