// Twice the digits of Bounded: enough to round nearly every corner without large integers.
#pragma once

#include <cmath>
#include <optional>

#include "exact/rational.hpp"
#include "exact/staged.hpp"

namespace leadline::regions {

// The sum of two doubles (Dekker 1971), with a running bound on its distance from the true value.
// As in Bounded, each operation is charged at least twice its error, and overflow fails all tests.
struct Precise {
  static constexpr double kRoundoff = 0x1p-101;

  double high = 0;
  double low = 0;  // at most half a unit in the last place of `high`
  double error = 0;

  static Precise sum(double a, double b, double error) {
    const double high = a + b;
    const double of_b = high - a;
    return {high, (a - (high - of_b)) + (b - of_b), error};
  }

  static Precise of(const Rational& value) {
    const double high = nearest_double(value);
    if (!std::isfinite(high)) return {NAN, NAN, NAN};
    return sum(high, nearest_double(value - Rational::of(high)), charge(high));
  }

  static double charge(double size) { return kRoundoff * std::abs(size) + Bounded::kUnderflow; }

  bool is_within(double accuracy) const { return Bounded{high, error}.is_within(accuracy); }

  // The double nearest to the true value, if that is sure.
  std::optional<double> nearest() const {
    const double doubt = 2 * error + charge(high);
    if (high + (low + doubt) == high && high + (low - doubt) == high) return high;
    return std::nullopt;
  }

  Precise operator-() const { return {-high, -low, error}; }

  friend Precise operator+(Precise a, Precise b) {
    const Precise lead = sum(a.high, b.high, 0);
    return sum(lead.high, lead.low + (a.low + b.low),
               a.error + b.error + kRoundoff * (std::abs(a.high) + std::abs(b.high)));
  }

  friend Precise operator-(Precise a, Precise b) { return a + -b; }

  friend Precise operator*(Precise a, Precise b) {
    const double lead = a.high * b.high;
    return sum(lead, std::fma(a.high, b.high, -lead) + (a.high * b.low + a.low * b.high),
               charge(lead) + (std::abs(a.high) + a.error) * b.error + std::abs(b.high) * a.error);
  }

  friend Precise operator/(Precise a, Precise b) {
    if (!b.is_within(0.25)) return {NAN, NAN, NAN};
    const double lead = a.high / b.high;
    const Precise rest = a - b * Precise{lead};
    const double tail = rest.high / b.high;
    return sum(lead, tail,
               2 * (rest.error + std::abs(tail) * b.error) / std::abs(b.high) +
                   0x1p-50 * std::abs(tail) + Bounded::kUnderflow);
  }
};

struct AsPrecise {
  Precise operator()(Scalar x) const { return {x.rounded, 0, AsBounded{}(x).error}; }
};

}  // namespace leadline::regions
