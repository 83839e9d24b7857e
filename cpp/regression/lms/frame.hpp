// The distinct rows of a table in coordinates where doubles are accurate, with bounds on their
// errors: barycentric ones for the predictors, and residuals from a good fit for the response.
// Each entry is an exact value rounded once, so offsets and near collinearity cost no digits.
#pragma once

#include <vector>

#include "regression/lms/candidate.hpp"
#include "regression/lms/kernels.hpp"

namespace leadline::lms {

// Bounded numbers, laid out for the kernels.
class BoundedColumn {
 public:
  // Zeros.
  explicit BoundedColumn(std::size_t size) : length_(padded(size)), data_(2 * length_) {}
  explicit BoundedColumn(const std::vector<double>& rounded);

  Bounded operator[](std::size_t row) const { return {data_[row], data_[length_ + row]}; }
  const double* data() const { return data_.data(); }

  // Becomes first - factor * second. Neither may be this column.
  void set_difference(const BoundedColumn& first, Bounded factor, const BoundedColumn& second) {
    dispatch([&]<Isa isa> {
      subtract_multiple<isa>(first.data(), factor, second.data(), length_, data_.data());
    });
  }

 private:
  std::size_t length_;
  std::vector<double> data_;
};

// A table without repeats, in an order that is random but depends on the values alone.
struct WeightedRows {
  explicit WeightedRows(const Table& rows);

  std::size_t size() const { return integers.size(); }
  std::span<const Integer> design(Index row) const {
    return std::span(integers[row]).first(table.size());
  }

  Table table;
  std::vector<double> weights;  // padded with zeros
  IntegerMatrix integers;       // for each row, a positive multiple of (1, predictors, response)
};

struct Frame {
  // The corners of the coordinates are among the h rows nearest to the fit.
  Frame(const WeightedRows& rows, const LinearFit& fit, Index h);

  BoundedColumn response;
  std::vector<BoundedColumn> coordinates;  // q of them
};

}  // namespace leadline::lms
