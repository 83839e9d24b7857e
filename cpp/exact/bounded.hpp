#pragma once

#include <cmath>
#include <limits>

namespace leadline {

// A double with a running bound on its distance from the true value.
//
// Each operation is charged twice its worst rounding error; the spare half pays for rounding in
// the bound itself. Overflow makes the bound infinite or NaN, so that no test on it succeeds.
struct Bounded {
  static constexpr double kRoundoff = 0x1p-52;
  static constexpr double kUnderflow = std::numeric_limits<double>::min();

  double value = 0;
  double error = 0;

  // The double nearest to some true value.
  static Bounded rounded(double value) { return {value, kRoundoff * std::abs(value) + kUnderflow}; }

  // Whether the relative error is below `accuracy`. An accuracy of 1 asks for the sign alone.
  bool is_within(double accuracy) const { return accuracy * std::abs(value) > error; }

  Bounded operator-() const { return {-value, error}; }

  friend Bounded operator+(Bounded a, Bounded b) {
    const double sum = a.value + b.value;
    return {sum, a.error + b.error + kRoundoff * std::abs(sum)};
  }

  friend Bounded operator-(Bounded a, Bounded b) { return a + -b; }

  friend Bounded operator*(Bounded a, Bounded b) {
    const Bounded product = rounded(a.value * b.value);
    return {product.value,
            product.error + (std::abs(a.value) + a.error) * b.error + std::abs(b.value) * a.error};
  }
};

}  // namespace leadline
