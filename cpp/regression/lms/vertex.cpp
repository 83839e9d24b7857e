#include "regression/lms/vertex.hpp"

#include <algorithm>
#include <utility>

namespace leadline::lms {
namespace {

using Coefficients = Quotient<IntegerVector>;

// Solves design . coefficients = right_side(contact) at each contact.
template <class RightSide>
std::optional<Coefficients> solve_at(const WeightedRows& rows, std::span<const Contact> basis,
                                     const RightSide& right_side) {
  IntegerMatrix square;
  IntegerVector right;
  for (const Contact contact : basis) {
    square.emplace_back(rows.design(contact.row).begin(), rows.design(contact.row).end());
    right.push_back(right_side(contact));
  }
  return solve(square, right);
}

Rational fitted_value(const LinearFit& fit, const Table& table, Index row) {
  Rational value = fit.intercept;
  for (std::size_t j = 0; j < fit.slopes.size(); ++j) {
    value += fit.slopes[j] * table[j].values.exact(row);
  }
  return value;
}

}  // namespace

// Most calls on nearly tied data end in a refusal, so fractions are reduced only after that test.
std::optional<Vertex> Vertex::at(const WeightedRows& rows, Index h, const Rational& half_width,
                                 std::span<const Contact> basis, const BoundedColumn& residuals) {
  auto fit = solve_at(rows, basis, [&](Contact contact) {
    const IntegerVector& row = rows.integers[contact.row];
    return row.back() * half_width.denominator() - row[0] * half_width.numerator() * contact.side;
  });
  if (!fit) return std::nullopt;
  const Integer edge = fit->denominator * half_width.numerator();
  fit->denominator *= half_width.denominator();
  const Bounded width = Bounded::rounded(nearest_double(half_width));

  Vertex vertex;
  vertex.sides_.resize(rows.size());
  for (Index row = 0; row < rows.size(); ++row) {
    const Bounded excess = Bounded{std::abs(residuals[row].value), residuals[row].error} - width;
    int place = excess.value > 0 ? 1 : -1;
    if (!excess.is_within(1)) {
      const IntegerVector& values = rows.integers[row];
      const Integer residual =
          values.back() * fit->denominator - dot(fit->numerators, rows.design(row));
      place = (abs(residual) - edge * values[0]).sign();
      if (place == 0) vertex.contacts_.push_back({row, residual.sign()});
    }
    if (place < 0) vertex.inner_.push_back(row);
    if (place <= 0) vertex.weight_ += rows.weights[row];
  }
  if (vertex.weight_ < h) return std::nullopt;
  for (const auto [row, side] : vertex.contacts_)
    vertex.sides_[row] = static_cast<signed char>(side);
  vertex.fit_ = as_fit(*fit);
  return vertex;
}

// As the half-width falls by t, the fit gains t * drift.
std::optional<LinearFit> Vertex::shrink(const WeightedRows& rows, Index h,
                                        const Rational& half_width,
                                        std::span<const Contact> basis) const {
  const Coefficients rates = *solve_at(
      rows, basis, [&](Contact contact) { return rows.integers[contact.row][0] * contact.side; });
  std::vector<Index> staying = inner_;
  double weight = weight_;
  for (const auto [row, side] : contacts_) {
    const auto design = rows.design(row);
    if (dot(rates.numerators, design) * side >= rates.denominator * design[0]) {
      staying.push_back(row);
    } else {
      weight -= rows.weights[row];
    }
  }
  if (weight < h) return std::nullopt;

  const Table& table = rows.table;
  const LinearFit drift = as_fit(rates);
  Rational step = half_width;
  for (const Index row : staying) {
    const Rational residual = table.back().values.exact(row) - fitted_value(fit_, table, row);
    const Rational rate = fitted_value(drift, table, row);
    for (const int side : {-1, 1}) {
      const Rational closing = Rational(1) - rate * side;
      if (closing.sign() > 0) step = std::min(step, (half_width - residual * side) / closing);
    }
  }
  LinearFit narrower = fit_;
  narrower.intercept += step * drift.intercept;
  for (std::size_t j = 0; j < drift.slopes.size(); ++j)
    narrower.slopes[j] += step * drift.slopes[j];
  return narrower;
}

}  // namespace leadline::lms
