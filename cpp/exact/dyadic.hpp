// Numbers of the form mantissa * 2^exponent: what sums and products of doubles are, exactly.
#pragma once

#include <bit>
#include <cstdint>

#include "exact/integer.hpp"

namespace leadline {

template <class Mantissa>
struct BinaryFraction {
  // So high that zero never makes the other term of a sum shift.
  static constexpr int kExponentOfZero = 1 << 20;

  Mantissa mantissa = 0;
  int exponent = kExponentOfZero;

  // Requires a finite value. The mantissa comes out odd, or zero.
  static BinaryFraction of(double value) {
    if (value == 0) return {};
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const int biased = static_cast<int>(bits >> 52) & 0x7ff;
    constexpr std::uint64_t kImplicit = std::uint64_t{1} << 52;
    const std::uint64_t digits = (bits & (kImplicit - 1)) | (biased > 0 ? kImplicit : 0);
    const int zeros = std::countr_zero(digits);
    const auto odd = static_cast<std::int64_t>(digits >> zeros);
    return {Mantissa(value < 0 ? -odd : odd), (biased > 0 ? biased : 1) - 1075 + zeros};
  }

  BinaryFraction operator-() const { return {-mantissa, exponent}; }

  friend BinaryFraction operator+(const BinaryFraction& a, const BinaryFraction& b) {
    const int low = a.exponent < b.exponent ? a.exponent : b.exponent;
    return {a.mantissa_at(low) + b.mantissa_at(low), low};
  }

  friend BinaryFraction operator-(const BinaryFraction& a, const BinaryFraction& b) {
    const int low = a.exponent < b.exponent ? a.exponent : b.exponent;
    return {a.mantissa_at(low) - b.mantissa_at(low), low};
  }

  friend BinaryFraction operator*(const BinaryFraction& a, const BinaryFraction& b) {
    return {a.mantissa * b.mantissa, a.exponent + b.exponent};
  }

  // The mantissa that goes with an exponent no higher than this one's.
  Mantissa mantissa_at(int lower_exponent) const {
    const int shift = exponent - lower_exponent;
    if constexpr (std::same_as<Mantissa, __uint128_t>) {
      if (shift >= 128) return 0;
    }
    return mantissa << shift;
  }
};

// The exact value.
using Dyadic = BinaryFraction<Integer>;

// The same with its mantissa modulo 2^128: still the exact value, if that is known to be small.
using Residue = BinaryFraction<__uint128_t>;

inline double nearest_double(const Dyadic& value) {
  return nearest_double(value.mantissa, 1, value.exponent);
}

}  // namespace leadline
