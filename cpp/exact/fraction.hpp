// Ratios of staged polynomials, and the doubles nearest to them.
//
//   nearest_to([&](auto as) { return lift(a, as) / lift(b, as) + lift(c, as); })
//
// Unlike Rational, this takes no gcd, and seldom leaves 128 bits.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include "exact/numbers.hpp"
#include "exact/staged.hpp"

namespace leadline {

template <class Number>
struct Fraction {
  Number top;
  Number bottom;  // positive

  friend Fraction operator+(const Fraction& a, const Fraction& b) {
    return {a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom};
  }

  friend Fraction operator-(const Fraction& a, const Fraction& b) {
    return {a.top * b.bottom - b.top * a.bottom, a.bottom * b.bottom};
  }

  friend Fraction operator*(const Fraction& a, const Fraction& b) {
    return {a.top * b.top, a.bottom * b.bottom};
  }

  // Requires b > 0.
  friend Fraction operator/(const Fraction& a, const Fraction& b) {
    return {a.top * b.bottom, a.bottom * b.top};
  }
};

template <class As>
auto lift(Ratio value, As as) {
  return Fraction<decltype(as(0))>{as(value.numerator), as(value.denominator)};
}

namespace detail {

using SmallValue = BinaryFraction<__int128_t>;

// One division, if the bottom fits a word and the result is far from overflow and underflow.
inline std::optional<double> nearest_by_one_division(SmallValue top, SmallValue bottom) {
  if (top.mantissa == 0) return 0.0;
  if (bottom.mantissa >> 64 != 0) return std::nullopt;
  const auto width = [](__uint128_t value) {
    const auto high = static_cast<std::uint64_t>(value >> 64);
    return high != 0 ? 128 - std::countl_zero(high)
                     : 64 - std::countl_zero(static_cast<std::uint64_t>(value));
  };
  const auto magnitude = static_cast<__uint128_t>(top.mantissa < 0 ? -top.mantissa : top.mantissa);
  const auto divisor = static_cast<std::uint64_t>(bottom.mantissa);
  const int shift = 60 + width(divisor) - width(magnitude);
  const int exponent = top.exponent - bottom.exponent - shift;
  if (std::abs(exponent) > 900) return std::nullopt;

  // The quotient has 60 or 61 bits, so its last one can stand for all that follow.
  const __uint128_t dividend = shift >= 0 ? magnitude << shift : magnitude >> -shift;
  const auto quotient = static_cast<std::int64_t>(dividend / divisor);
  const bool is_inexact = static_cast<__uint128_t>(quotient) * divisor != dividend ||
                          (shift < 0 && dividend << -shift != magnitude);
  const auto power = std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
  const double nearest = static_cast<double>(quotient | std::int64_t{is_inexact}) * power;
  return top.mantissa < 0 ? -nearest : nearest;
}

}  // namespace detail

// The double nearest to a Fraction that is written as a polynomial is.
template <class Formula>
double nearest_to(const Formula& formula) {
  const Fraction<Bounded> rough = formula(AsBounded{});
  const Fraction<Residue> residue = formula(AsResidue{});
  const auto top = detail::small_value([&](auto) { return residue.top; }, rough.top);
  const auto bottom = detail::small_value([&](auto) { return residue.bottom; }, rough.bottom);
  if (top && bottom) {
    if (const auto nearest = detail::nearest_by_one_division(*top, *bottom)) return *nearest;
    return nearest_double(top->mantissa, bottom->mantissa, top->exponent - bottom->exponent);
  }
  const Fraction<Dyadic> exact = formula(AsDyadic{});
  return nearest_double(exact.top.mantissa, exact.bottom.mantissa,
                        exact.top.exponent - exact.bottom.exponent);
}

}  // namespace leadline
