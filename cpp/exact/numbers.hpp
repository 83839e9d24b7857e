// Stores for the inputs of staged polynomials.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "exact/rational.hpp"
#include "exact/staged.hpp"
#include "support/index.hpp"

namespace leadline {

// A sequence of exact numbers. Nearly always they are doubles; otherwise it is *wide*, and keeps
// each exact value beside the nearest double.
class Numbers {
 public:
  Numbers() = default;
  explicit Numbers(std::vector<double> values) : rounded_(std::move(values)) {}
  explicit Numbers(std::vector<Dyadic> values);

  std::size_t size() const { return rounded_.size(); }
  bool is_wide() const { return !wide_.empty(); }
  std::span<const double> rounded() const { return rounded_; }

  Scalar operator[](std::size_t i) const { return {rounded_[i], is_wide() ? &wide_[i] : nullptr}; }
  Rational exact(std::size_t i) const { return AsDyadic{}((*this)[i]); }

  // An estimate of value i minus value j.
  double difference(std::size_t i, std::size_t j) const {
    return is_wide() ? wide_difference(i, j) : rounded_[i] - rounded_[j];
  }

  // Largest minus smallest if all are whole doubles, and infinity otherwise. A polynomial in
  // differences is exact in plain doubles while these spreads keep its terms below 2^53.
  double whole_spread() const;

  Numbers take(std::span<const Index> rows) const;
  void push_back(double value);
  void push_back(const Dyadic& value);

 private:
  double wide_difference(std::size_t i, std::size_t j) const;

  std::vector<double> rounded_;
  std::vector<Dyadic> wide_;
};

// A fraction for polynomials, which clear its denominator.
struct Ratio {
  Scalar numerator;
  Scalar denominator = 1;  // positive

  bool is_double() const {
    return !numerator.wide && !denominator.wide && denominator.rounded == 1;
  }

  // (x - *this) * denominator.
  template <class As>
  auto offset_of(Scalar x, As as) const -> decltype(as(x)) {
    return as(x) * as(denominator) - as(numerator);
  }

  // An estimate of the same.
  double offset_of(Scalar x) const {
    if (is_double() && !x.wide) return x.rounded - numerator.rounded;
    return estimate([&](auto as) { return offset_of(x, as); });
  }
};

// A sequence of fractions.
class Ratios {
 public:
  Ratios() = default;
  explicit Ratios(Numbers values) : numerators_(std::move(values)) {}
  explicit Ratios(std::span<const Rational> values);

  std::size_t size() const { return numerators_.size(); }

  Ratio operator[](std::size_t i) const {
    return {numerators_[i], i < denominators_.size() ? denominators_[i] : Scalar(1)};
  }
  Rational exact(std::size_t i) const;

  void push_back(double value) { numerators_.push_back(value); }
  void push_back(const Rational& value);

 private:
  Numbers numerators_;
  Numbers denominators_;  // 1 beyond its end
};

}  // namespace leadline
