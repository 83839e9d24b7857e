// Large exact solves by p-adic lifting (Dixon 1982): invert once modulo a prime, find the solution
// digit by digit, and recognise it as a fraction. For n equations that takes O(n³) operations on
// short numbers, where elimination takes as many on numbers n times as long.
#pragma once

#include <optional>

#include "exact/linear_algebra.hpp"

namespace leadline {

// True only if the matrix is regular. It is false of about one regular matrix in 2^61.
bool is_surely_regular(const IntegerMatrix& square);

// As `solve`, by whichever method is quicker. The denominator is positive, but no determinant.
std::optional<Quotient<IntegerVector>> solve_large(const IntegerMatrix& square,
                                                   const IntegerVector& right);

}  // namespace leadline
