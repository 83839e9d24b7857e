// Least median of squares (Rousseeuw 1984): the fit whose h-th smallest absolute residual is least.
// A table holds predictors that span their space, then the response; results are in the user's
// units. The algorithms are in lms/.
#pragma once

#include "regression/linear_fit.hpp"

namespace leadline {

enum class LmsMethod { automatic, branch_and_bound, topological_sweep, plane_sweep, subset_search };

struct LmsFit {
  LinearFit fit;         // supported by every row whose absolute residual is the objective
  Rational objective;    // the h-th smallest absolute residual
  Rational lower_bound;  // no fit has a smaller objective
};

// Requires 1 <= h <= n. With epsilon > 0, branch and bound may stop within a factor of 1 + epsilon
// of the optimum. The sweeps take one predictor. `automatic` is branch and bound, but for a table
// with several predictors that is too large for it, which gets the subset search.
LmsFit least_median_of_squares(const Table& table, Index h, LmsMethod method, double epsilon = 0);

}  // namespace leadline
