#include "regression/linear_fit.hpp"

#include <cmath>
#include <optional>
#include <span>

#include "exact/ordering.hpp"

namespace leadline {
namespace {

// constant + Σ weight * stored value, over the coordinates of some points.
class AffineForm {
 public:
  AffineForm(const Rational& constant, const std::vector<Rational>& weights, const Queries& points)
      : points_(points), denominator_(constant.denominator()) {
    for (const Rational& weight : weights) denominator_ = lcm(denominator_, weight.denominator());
    constant_ = make_term(constant);
    for (const Rational& weight : weights) weights_.push_back(make_term(weight));
  }

  std::vector<double> nearest_values() const {
    std::vector<double> values(points_.at(0).size());
    parallel_for(values.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) values[row] = nearest_value(row);
    });
    return values;
  }

 private:
  struct Term {
    Dyadic numerator;
    double head = 0;
    double tail = 0;
  };

  double nearest_value(std::size_t row) const {
    if (const auto quick = in_two_doubles(row)) return *quick;
    Dyadic sum = constant_.numerator;
    Dyadic cleared{1, 0};  // the denominators of the coordinates so far
    for (std::size_t j = 0; j < weights_.size(); ++j) {
      const Dyadic numerator = AsDyadic{}(points_[j][row].numerator);
      const Dyadic denominator = AsDyadic{}(points_[j][row].denominator);
      sum = sum * denominator + weights_[j].numerator * numerator * cleared;
      cleared = cleared * denominator;
    }
    return nearest_double(sum.mantissa, denominator_ * cleared.mantissa,
                          sum.exponent - cleared.exponent);
  }

  Term make_term(const Rational& value) const {
    const double head = nearest_double(value);
    return {{value.numerator() * (denominator_ / value.denominator()), 0},
            head,
            std::isfinite(head) ? nearest_double(value - Rational::of(head)) : 0};
  }

  // A compensated dot product, trusted if its whole error interval rounds to one double.
  std::optional<double> in_two_doubles(std::size_t row) const {
    double head = constant_.head;
    double tail = constant_.tail;
    double size = std::abs(head);
    double underflow = 0x1p-1000;
    for (std::size_t j = 0; j < weights_.size(); ++j) {
      if (!points_[j][row].is_double()) return std::nullopt;
      const double value = points_[j][row].numerator.rounded;
      const double product = weights_[j].head * value;
      const double sum = head + product;
      const double absorbed = sum - head;
      tail += ((head - (sum - absorbed)) + (product - absorbed)) +
              (std::fma(weights_[j].head, value, -product) + weights_[j].tail * value);
      head = sum;
      size += std::abs(product);
      underflow += 0x1p-1000 * std::abs(value);
    }
    // The tail is a sum of 3 t terms below 2^-53 size, for t terms of the form.
    const auto terms = static_cast<double>(weights_.size() + 1);
    const double error = 0x1p-100 * terms * terms * size + underflow;
    const double lowest = head + (tail - error);
    const bool is_sure = std::isfinite(lowest) && lowest == head + (tail + error);
    return is_sure ? std::optional(lowest) : std::nullopt;
  }

  const Queries& points_;
  Integer denominator_;
  Term constant_;
  std::vector<Term> weights_;
};

}  // namespace

LinearFit to_user_units(LinearFit stored, const Table& table) {
  const Scale& response = table.back().scale;
  stored.intercept = response.to_user(stored.intercept);
  for (std::size_t j = 0; j < stored.slopes.size(); ++j) {
    stored.slopes[j] *= response.unit / table[j].scale.unit;
    stored.intercept -= stored.slopes[j] * table[j].scale.origin;
  }
  return stored;
}

LinearFit to_stored_units(LinearFit user, const Table& table) {
  const Scale& response = table.back().scale;
  for (std::size_t j = 0; j < user.slopes.size(); ++j) {
    user.intercept += user.slopes[j] * table[j].scale.origin;
    user.slopes[j] *= table[j].scale.unit / response.unit;
  }
  user.intercept = response.to_stored(user.intercept);
  return user;
}

Rational median_intercept(const Plane& points, const Rational& slope) {
  const Ratios store(std::span(&slope, 1));
  const auto difference = [&, ratio = store[0]](Index i, Index pivot) {
    return points.intercept_difference(ratio, i, pivot);
  };
  std::vector<Index> rows = identity_order(points.size());
  const auto [lower, upper] = select_middle(std::span(rows), difference);
  return (points.intercept(slope, lower) + points.intercept(slope, upper)) / 2;
}

std::vector<double> residuals(const LinearFit& fit, const Table& table) {
  const LinearFit stored = to_stored_units(fit, table);
  const Rational& unit = table.back().scale.unit;
  std::vector<Rational> weights;
  for (const Rational& slope : stored.slopes) weights.push_back(-slope * unit);
  weights.push_back(unit);
  return AffineForm(-stored.intercept * unit, weights, rows_as_queries(table)).nearest_values();
}

std::vector<double> fitted_values(const LinearFit& fit, const Table& predictors,
                                  const Queries& points) {
  Rational constant = fit.intercept;
  std::vector<Rational> weights;
  for (std::size_t j = 0; j < fit.slopes.size(); ++j) {
    constant += fit.slopes[j] * predictors[j].scale.origin;
    weights.push_back(fit.slopes[j] * predictors[j].scale.unit);
  }
  return AffineForm(constant, weights, points).nearest_values();
}

}  // namespace leadline
