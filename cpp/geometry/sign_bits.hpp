// The signs of a linear form on many rows, as one bit for each row.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "exact/bounded.hpp"
#include "support/dispatch.hpp"
#include "support/index.hpp"

namespace leadline {

using RowBits = std::uint64_t;
inline constexpr std::size_t kRowsInWord = 64;

// The lowest `count` bits, for a count from 1 to 64.
constexpr RowBits first_bits(std::size_t count) { return ~RowBits{0} >> (kRowsInWord - count); }

// A row with neither bit is zero. Over a convex set of forms a row may take both signs: it is then
// *open*, and has both bits.
struct SignBits {
  RowBits positive = 0;
  RowBits negative = 0;

  bool operator==(const SignBits&) const = default;
  RowBits open() const { return positive & negative; }

  // 0 for an open row too.
  int sign(std::size_t bit) const {
    return static_cast<int>(positive >> bit & 1) - static_cast<int>(negative >> bit & 1);
  }
};

// Up to 64 consecutive rows of some columns of doubles.
struct RowBlock {
  const double* const* columns;
  std::size_t width;
  std::size_t first;
  std::size_t count;
};

// A weight of a form, and what it adds to the error of a sum for each unit of its column.
struct FilterWeight {
  // So that an error overflows before its sum can, it is kept this many times too large.
  static constexpr double kInflation = 0x1p60;
  // Covers underflow in columns and in products, for weights up to 2^400.
  static constexpr double kLeastError = 0x1p-600;

  FilterWeight() = default;
  // `accuracy` is the relative error of the column, and `width` the number of terms in the sum.
  FilterWeight(Bounded weight, double accuracy, std::size_t width) : value(weight.value) {
    const double rounding = accuracy + static_cast<double>(width + 1) * Bounded::kRoundoff;
    const double error = 2 * (weight.error + rounding * std::abs(value)) + kLeastError;
    inflated_error = std::abs(value) + error < 0x1p400 ? kInflation * error : HUGE_VAL;
  }

  double value = 0;
  double inflated_error = 0;
};

// Of the rows with a sign in both, and open in neither, how many have the same and the opposite.
struct Agreement {
  Index same = 0;
  Index opposite = 0;
};

namespace detail {

// The signs that doubles settle.
template <Isa>
SignBits sure_signs(const RowBlock& rows, const FilterWeight* form);

template <Isa>
Agreement count_agreement(const SignBits* first, const SignBits* second, std::size_t words);

}  // namespace detail

// Adds to `signs` those of the form on the `wanted` rows. exact(bit) settles what doubles cannot.
template <class Exact>
void add_signs(SignBits& signs, const RowBlock& rows, RowBits wanted, const FilterWeight* form,
               const Exact& exact) {
  const SignBits sure = dispatch([&]<Isa isa> { return detail::sure_signs<isa>(rows, form); });
  signs.positive |= sure.positive & wanted;
  signs.negative |= sure.negative & wanted;
  RowBits unsure = wanted & ~(sure.positive | sure.negative | signs.open());
  for (; unsure != 0; unsure &= unsure - 1) {
    const int bit = std::countr_zero(unsure);
    const int sign = exact(bit);
    signs.positive |= RowBits{sign > 0} << bit;
    signs.negative |= RowBits{sign < 0} << bit;
  }
}

}  // namespace leadline
