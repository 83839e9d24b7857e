// What the counts by radial order share.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "exact/numbers.hpp"
#include "support/sorting.hpp"

namespace leadline::family {

using BigCount = __uint128_t;

// The ordered choices of k among n, which is k! C(n, k). Requires n < 2^32.
template <int k>
  requires(k >= 2 && k <= 4)
BigCount choices(Count n) {
  const BigCount two = n * (n - 1);
  if constexpr (k == 2) return two;
  if constexpr (k == 3) return two * (n - 2);
  return two * ((n - 2) * (n - 3));
}

// A power of two that brings the column's spread near 1, so that slopes are spread evenly.
inline double balance_of(const Numbers& column) {
  const std::span<const double> values = column.rounded();
  const std::size_t tail = values.size() / 8;
  const double spread = nth_smallest(values, values.size() - 1 - tail) - nth_smallest(values, tail);
  return spread == 0 ? 1 : std::ldexp(1.0, -std::clamp(std::ilogb(spread), -60, 60));
}

}  // namespace leadline::family
