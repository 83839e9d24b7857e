// Local improvement of a fit, in plain doubles: refit the h rows that it fits best, and repeat
// (Rousseeuw and Van Driessen 2006). Nothing here decides an exact answer; it proposes fits.
#pragma once

#include <span>
#include <vector>

#include "regression/lms/candidate.hpp"

namespace leadline::lms {

// A table with a column of ones in front, and the others centred and scaled robustly.
class FloatDesign {
 public:
  explicit FloatDesign(const Table& table);
  FloatDesign(const FloatDesign& whole, std::span<const Index> rows);

  std::size_t size() const { return size_; }
  std::size_t coefficients() const { return coefficients_; }

  // The predictors of a row and then its response: coefficients() + 1 values.
  void read_row(Index row, double* values) const {
    for (std::size_t j = 0; j <= coefficients_; ++j) values[j] = columns_[j * length_ + row];
  }

  void absolute_residuals(std::span<const double> fit, std::vector<double>& sizes) const;

 private:
  FloatDesign(std::size_t size, std::size_t coefficients);

  std::size_t size_;
  std::size_t length_;  // with padding
  std::size_t coefficients_;
  std::vector<double> columns_;
};

// Gaussian elimination on equations that arrive one at a time.
class Equations {
 public:
  explicit Equations(std::size_t unknowns)
      : unknowns_(unknowns), rows_((unknowns + 1) * (unknowns + 1)) {}

  void clear() { pivots_.clear(); }
  bool is_complete() const { return pivots_.size() == unknowns_; }

  // Where to write the next equation, with its right-hand side last.
  double* next() { return &rows_[pivots_.size() * (unknowns_ + 1)]; }

  // Adds it, unless it nearly follows from the earlier ones.
  bool accept();

  // Unknowns that are still free come out as 0.
  void solve(std::vector<double>& solution) const;

 private:
  std::size_t unknowns_;
  std::vector<double> rows_;
  std::vector<std::size_t> pivots_;
};

struct Trial {
  std::vector<double> fit;
  double objective = HUGE_VAL;
  std::vector<Contact> contacts;  // q + 1 of them, if it is a minimax fit
};

// Refits by least squares while that lowers the objective, at most `steps` times.
Trial concentrate_squares(const FloatDesign& design, Index h, std::vector<double> fit, int steps);

// Refits by the least largest residual, from the absolute residuals of some fit. The result is
// usually a local optimum. It has no contacts if the predictors are too close to collinear.
Trial concentrate_minimax(const FloatDesign& design, Index h, std::vector<double> sizes);

}  // namespace leadline::lms
