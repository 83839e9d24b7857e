#include "regression/lms/candidate.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "support/job.hpp"
#include "support/sorting.hpp"

namespace leadline::lms {
namespace {

// The predictors of a row, after a 1 for the intercept.
std::vector<Rational> design_row(const Table& table, std::size_t row) {
  std::vector<Rational> values{1};
  for (std::size_t j = 0; j + 1 < table.size(); ++j) values.push_back(table[j].values.exact(row));
  return values;
}

// Each equation ends in its right-hand side, and the unknowns start with the fit's coefficients.
std::optional<LinearFit> solve_for_fit(const std::vector<std::vector<Rational>>& equations,
                                       std::size_t coefficients) {
  IntegerMatrix square;
  IntegerVector right;
  for (const auto& equation : equations) {
    square.push_back(to_integers(equation));
    right.push_back(square.back().back());
    square.back().pop_back();
  }
  auto solution = solve(square, right);
  if (!solution) return std::nullopt;
  solution->numerators.resize(coefficients);
  return as_fit(*solution);
}

}  // namespace

Residuals::Residuals(const LinearFit& fit, const Table& table)
    : table_(table), rounded_(residuals(fit, table)) {
  std::vector<Rational> weights{-fit.intercept};
  for (const Rational& slope : fit.slopes) weights.push_back(-slope);
  weights.emplace_back(1);
  weights_ = to_integers(weights);
}

Rational Residuals::exact(std::size_t row) const {
  Dyadic sum{weights_[0], 0};
  for (std::size_t j = 0; j < table_.size(); ++j) {
    sum = sum + Dyadic{weights_[j + 1], 0} * AsDyadic{}(table_[j].values[row]);
  }
  return sum.mantissa.sign() == 0 ? Rational() : Rational(sum) / weights_.back();
}

// Rounding keeps order, so only the rows that round like the answer need their exact values.
Rational Residuals::objective(Index h) const {
  std::vector<double> sizes = rounded_;
  for (double& size : sizes) size = std::abs(size);
  const double rough = nth_smallest(sizes, h - 1);
  std::vector<Rational> tied;
  for (std::size_t row = 0; row < sizes.size(); ++row) {
    h -= sizes[row] < rough;
    if (sizes[row] != rough) continue;
    checkpoint();
    tied.push_back(abs(exact(row)));
  }
  std::ranges::nth_element(tied, tied.begin() + (h - 1));
  return tied[h - 1];
}

std::vector<signed char> Residuals::places(const Rational& half_width) const {
  const double rough = nearest_double(half_width);
  std::vector<signed char> result(rounded_.size());
  for (std::size_t row = 0; row < result.size(); ++row) {
    const double size = std::abs(rounded_[row]);
    result[row] = size < rough ? -1 : 1;
    if (size != rough) continue;
    checkpoint();
    result[row] = static_cast<signed char>((abs(exact(row)) - half_width).sign());
  }
  return result;
}

Candidate evaluate(LinearFit fit, const Table& table, Index h) {
  Rational objective = Residuals(fit, table).objective(h);
  return {std::move(fit), std::move(objective)};
}

LinearFit as_fit(const Quotient<IntegerVector>& coefficients) {
  const auto& [numerators, denominator] = coefficients;
  LinearFit fit{{numerators[0], denominator}, {}, {}};
  for (const Integer& slope : std::span(numerators).subspan(1)) {
    fit.slopes.emplace_back(slope, denominator);
  }
  return fit;
}

std::optional<LinearFit> interpolate(const Table& table, std::span<const Index> rows,
                                     std::span<const Rational> values) {
  std::vector<std::vector<Rational>> equations;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    equations.emplace_back(design_row(table, rows[i])).push_back(values[i]);
  }
  return solve_for_fit(equations, table.size());
}

std::optional<LinearFit> level_fit(const Table& table, std::span<const Contact> contacts) {
  std::vector<std::vector<Rational>> equations;
  for (const auto [row, side] : contacts) {
    equations.emplace_back(design_row(table, row)).emplace_back(side);
    equations.back().push_back(table.back().values.exact(row));
  }
  return solve_for_fit(equations, table.size());
}

std::vector<Index> nearest_first(std::span<const double> residuals) {
  std::vector<Index> order = identity_order(residuals.size());
  std::ranges::sort(order, {}, [&](Index row) { return std::pair(std::abs(residuals[row]), row); });
  return order;
}

std::vector<Index> independent_rows(const Table& table, std::span<const Index> order) {
  const auto predictors = std::span(table).first(table.size() - 1);
  Echelon echelon(table.size());
  std::vector<Index> rows;
  for (const Index row : order) {
    checkpoint();
    if (echelon.add(homogeneous_row(predictors, row))) rows.push_back(row);
    if (rows.size() == table.size()) return rows;
  }
  throw std::invalid_argument("the predictors are constant or collinear");
}

}  // namespace leadline::lms
