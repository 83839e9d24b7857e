// What a column of floats means: typed decimals are decimals.
#pragma once

#include <concepts>
#include <optional>
#include <span>

#include "exact/rational.hpp"

namespace leadline {

// Values are stored as multiples of base^exponent.
struct Grid {
  int base = 2;
  int exponent = 0;
  // The values are short decimals, even if stored on a binary grid, as 1, 2, 3 or 0.5 are.
  bool is_typed = false;

  Rational unit() const { return Rational::power(base, exponent); }
};

// Writes the exact meaning of each finite value to `multiples`, in units of the grid returned.
//
// If all values are the nearest floats to one decimal grid of at most 15 digits (6 for float), and
// are smaller integers on it than on their binary grid, they mean those decimals. Otherwise they
// mean their binary values, scaled to whole numbers if those fit in 53 bits, and else so that a
// typical one is near 1. Allocates nothing. The two spans must not overlap.
template <std::floating_point T>
Grid read_floats(std::span<const T> values, std::span<double> multiples);

// A query in units of the grid, if a double holds it. Against a typed grid a short decimal is that
// decimal, and another value may be rounded once.
template <std::floating_point T>
std::optional<double> multiple_of(const Grid& grid, T query);

// What a query means against the grid, in the user's units.
template <std::floating_point T>
Rational meaning_of(const Grid& grid, T query);

}  // namespace leadline
