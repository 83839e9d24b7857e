// Least absolute deviations and other regression quantiles (Koenker and Bassett 1978).
//
// Doubles propose a vertex (lad/proposal.hpp). Exact arithmetic proves it optimal, or walks on from
// it (lad/vertex.hpp). For fixed dimension a proposal, a proof and a step each take O(n) time; one
// proposal and one proof nearly always suffice, though no constant bounds the steps on every input.
#pragma once

#include "regression/linear_fit.hpp"

namespace leadline {

struct LeastAbsoluteDeviations {
  LinearFit fit;
  Rational objective;  // twice the pinball loss: for the median, the sum of absolute residuals
  bool is_unique;
};

// In the user's units. Among equal optima, the one with the least first slope, then second, and so
// on, and last the least intercept. Requires 0 < quantile < 1, and predictors that are affinely
// independent. With no `proposals`, exact steps do all the work, to the same result.
LeastAbsoluteDeviations least_absolute_deviations(const Table& table, const Rational& quantile,
                                                  int proposals = 4);

}  // namespace leadline
