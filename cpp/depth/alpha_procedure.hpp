// The α-procedure (Lange, Mosler and Mozharovskyi 2014): a polynomial that separates a DD-plot.
//
// The features are the monomials of two depths. The first step finds the two that a line through
// the origin splits best, and merges them along its normal. Each later step merges one more feature
// into the result in the same way, for as long as the errors fall.
//
// No monomial is negative, so such a line is a threshold on a ratio. Invariant: inside a bucket of
// ratios, the lead of right over wrong answers stays within what its two class counts allow. So
// only the buckets that might beat the best split so far are sorted: typically O(n) time for a
// split, and O(n log n) at worst. Ratios that are equal in single precision are never split. Among
// equal splits the first feature and the lowest threshold win.
#pragma once

#include <array>
#include <span>

namespace leadline {

inline constexpr int kMaxDegree = 3;

// Of a, b, a², ab, b², a³, a²b, ab² and b³. All are 0 if no line parts the points.
using MonomialWeights = std::array<double, 9>;

struct DepthPolynomial {
  MonomialWeights weights;
  int degree;
};

// The result is positive where `is_second` should hold. Degree 0 asks for the lowest of those with
// the fewest errors in cross-validation, in which point i belongs to fold i % 10.
DepthPolynomial alpha_procedure(std::span<const double> a, std::span<const double> b,
                                std::span<const bool> is_second, int degree);

}  // namespace leadline
