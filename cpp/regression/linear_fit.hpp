// What every exact fit shares: its coefficients, their units, and its residuals.
#pragma once

#include <vector>

#include "exact/column.hpp"
#include "geometry/plane.hpp"

namespace leadline {

// y = intercept + slopes . x
struct LinearFit {
  Rational intercept;
  std::vector<Rational> slopes;
  std::vector<Index> support;  // the rows that define it
};

// A regression's table holds the predictors, then the response. These convert a fit between the
// table's stored units and the user's.
LinearFit to_user_units(LinearFit stored, const Table& table);
LinearFit to_stored_units(LinearFit user, const Table& table);

// The median of y - slope x over the points. Expected O(n) time.
Rational median_intercept(const Plane& points, const Rational& slope);

// Each residual of a fit in the user's units, as the double nearest to its exact value.
std::vector<double> residuals(const LinearFit& fit, const Table& table);

// Likewise its value at each point, which has been read against the predictors.
std::vector<double> fitted_values(const LinearFit& fit, const Table& predictors,
                                  const Queries& points);

}  // namespace leadline
