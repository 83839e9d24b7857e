// Hyperplanes and points in homogeneous coordinates, in the user's units.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "exact/linear_algebra.hpp"

namespace leadline::arrangements {

// Rows (z, 1), each times a positive number.
struct Points {
  std::size_t dimension = 0;
  IntegerMatrix rows;

  // Each float is read alone: as a short decimal if it is one and `is_typed` holds.
  static Points read(std::span<const RawColumn> columns, bool is_typed);

  std::size_t size() const { return rows.size(); }
  std::vector<Rational> exact(std::size_t i) const;
  std::vector<double> rounded() const;  // by rows
};

// A point, or with a last coordinate of 0 a direction, made ready for one set of hyperplanes.
struct Probe {
  IntegerVector exact;
  std::vector<double> balanced;
  int bit_width = 0;  // of the largest exact coordinate
};

// Primitive rows (normal, -offset). No normal is zero.
//
// For the float filters, rows are also kept *balanced*: columns are scaled by powers of two to a
// like size, then each row so that its largest entry is in [1/2, 1). That changes no sign.
class Hyperplanes {
 public:
  Hyperplanes(std::size_t dimension, IntegerMatrix rows);

  // The columns of the normals, then the offsets.
  static Hyperplanes read(const Table& table);

  std::size_t size() const { return rows_.size(); }
  std::size_t dimension() const { return shifts_.size() - 1; }
  const IntegerMatrix& rows() const { return rows_; }

  Dyadic balanced(Index row, std::size_t column) const;
  // The column's entries were divided by 2 to this power, so coordinates are multiplied by it.
  int shift(std::size_t column) const { return shifts_[column]; }
  int bit_width() const { return bit_width_; }  // of the largest exact entry

  Probe probe(IntegerVector homogeneous) const;

  // The sign of normal . z - offset; for a direction, of normal . z.
  int side(Index row, const Probe& probe) const {
    const std::size_t width = shifts_.size();
    double sum = 0;
    double size = 0;
    for (std::size_t j = 0; j < width; ++j) {
      const double term = rounded_[row * width + j] * probe.balanced[j];
      sum += term;
      size += std::abs(term);
    }
    const double error = (width + 3) * (Bounded::kRoundoff * size + Bounded::kUnderflow);
    if (probe.bit_width <= spare_bits_ || std::abs(sum) > error) [[likely]]
      return (sum > 0) - (sum < 0);
    return dot(rows_[row], probe.exact).sign();
  }

  // The sign vector of each point, by rows.
  std::vector<std::int8_t> sides(const Points& points) const;

  // A grain for parallel_for, where each index tests all hyperplanes.
  std::size_t grain() const { return 1 + 200'000 / (size() + 200); }

 private:
  IntegerMatrix rows_;
  std::vector<int> shifts_;
  std::vector<double> rounded_;  // balanced, by rows
  int bit_width_ = 0;
  int spare_bits_ = 0;  // with a probe this narrow, doubles round nothing
};

// Of the largest value.
int bit_width_of(std::span<const Integer> values);

}  // namespace leadline::arrangements
