#pragma once

#include <cmath>
#include <optional>

#include "exact/bounded.hpp"
#include "exact/rational.hpp"

namespace leadline {

// Has an infinite error unless the sign of x is known.
inline Bounded reciprocal(Bounded x) {
  if (!x.is_within(0.25)) return {0, HUGE_VAL};
  Bounded inverse = Bounded::rounded(1 / x.value);
  inverse.error += 2 * (x.error * inverse.value) * inverse.value;
  return inverse;
}

// Like Bounded, but the sum of two doubles (Dekker 1971). Its 100 bits nearly always tell which
// double is nearest to the true value.
struct Precise {
  static constexpr double kRoundoff = 0x1p-100;

  double value = 0;
  double error = 0;
  double low = 0;

  static Precise of(const Rational& exact) {
    const double high = nearest_double(exact);
    if (!std::isfinite(high)) return {0, HUGE_VAL};
    return {high, charge(high), nearest_double(exact - Rational::of(high))};
  }

  // Requires a finite value.
  Rational midpoint() const { return Rational::of(value) + Rational::of(low); }

  bool is_within(double accuracy) const { return accuracy * std::abs(value) > error; }

  // The double nearest to the true value, if that is certain.
  std::optional<double> nearest() const {
    const double reach = 2 * error + charge(value);
    if (value + (low + reach) != value || value + (low - reach) != value) return std::nullopt;
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  }

  Precise operator-() const { return {-value, error, -low}; }

  friend Precise operator+(const Precise& a, const Precise& b) {
    const Precise high = sum(a.value, b.value, 0);
    return sum(high.value, high.low + (a.low + b.low),
               a.error + b.error + charge(a.value) + charge(b.value));
  }

  friend Precise operator-(const Precise& a, const Precise& b) { return a + -b; }

  friend Precise operator*(const Precise& a, const Precise& b) {
    const double high = a.value * b.value;
    return sum(
        high, std::fma(a.value, b.value, -high) + (a.value * b.low + a.low * b.value),
        charge(high) + (std::abs(a.value) + a.error) * b.error + std::abs(b.value) * a.error);
  }

  friend Precise reciprocal(const Precise& x) {
    const double high = 1 / x.value;
    const double rest = std::fma(-x.value, high, 1) - x.low * high;
    return sum(high, high * rest,
               x.is_within(0.25) ? charge(high) + 2 * (x.error * high) * high : HUGE_VAL);
  }

 private:
  static double charge(double size) { return kRoundoff * std::abs(size) + Bounded::kUnderflow; }

  static Precise sum(double a, double b, double error) {
    const double high = a + b;
    const double of_b = high - a;
    return {high, error, (a - (high - of_b)) + (b - of_b)};
  }
};

}  // namespace leadline
