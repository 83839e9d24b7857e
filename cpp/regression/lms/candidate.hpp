// Exact fits with any number of predictors, and their objectives. Tables here have the default
// Scale, so that the user's units are the stored ones.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "exact/linear_algebra.hpp"
#include "regression/linear_fit.hpp"

namespace leadline::lms {

// A row on the upper (1) or lower (-1) edge of a strip.
struct Contact {
  Index row;
  int side;
};

struct Candidate {
  LinearFit fit;
  Rational objective;
};

// The residuals of a fit: all as the nearest doubles, and exactly on demand.
class Residuals {
 public:
  Residuals(const LinearFit& fit, const Table& table);

  const std::vector<double>& rounded() const { return rounded_; }
  Rational exact(std::size_t row) const;

  // The h-th smallest absolute value.
  Rational objective(Index h) const;

  // For each row, -1, 0 or 1 as it lies inside the strip, on an edge or outside.
  std::vector<signed char> places(const Rational& half_width) const;

 private:
  const Table& table_;
  std::vector<double> rounded_;
  IntegerVector weights_;  // a multiple of (-intercept, -slopes, 1)
};

Candidate evaluate(LinearFit fit, const Table& table, Index h);

// From the intercept and then the slopes, over one denominator.
LinearFit as_fit(const Quotient<IntegerVector>& coefficients);

// The fit with the given values at q rows, unless their predictors are affinely dependent.
std::optional<LinearFit> interpolate(const Table& table, std::span<const Index> rows,
                                     std::span<const Rational> values);

// The fit whose residuals at q + 1 rows have one size and the given signs, if there is just one.
std::optional<LinearFit> level_fit(const Table& table, std::span<const Contact> contacts);

// The rows by rising absolute value, and equal ones by index.
std::vector<Index> nearest_first(std::span<const double> residuals);

// The first q rows in the given order whose predictors are affinely independent.
std::vector<Index> independent_rows(const Table& table, std::span<const Index> order);

}  // namespace leadline::lms
