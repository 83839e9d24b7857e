// Coordinates in which the bulk of the rows is round.
//
// They come from the mean and covariance, and then from those under weights that fall to 0 with
// the distance found before. Every step is affine equivariant, so an affine map of the table only
// rotates or reflects the result, up to rounding. O(n d²) time.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "depth/projection/kernels.hpp"
#include "exact/column.hpp"

namespace leadline::projection {

// Points by columns, padded with zeros for the kernels.
class Points {
 public:
  Points(std::size_t size, std::size_t dimension)
      : size_(size),
        stride_((size + kPadding - 1) / kPadding * kPadding),
        dimension_(dimension),
        values_(stride_ * dimension) {}

  std::size_t size() const { return size_; }
  std::size_t stride() const { return stride_; }
  std::size_t dimension() const { return dimension_; }
  std::span<double> column(std::size_t j) { return {values_.data() + j * stride_, size_}; }
  std::span<const double> column(std::size_t j) const {
    return {values_.data() + j * stride_, size_};
  }
  Block block(std::size_t begin, std::size_t end) const {
    return {values_.data() + begin, stride_, dimension_, end - begin};
  }

  std::vector<double> point(std::size_t i) const;
  std::vector<double> squared_lengths() const;
  std::span<double> add_column();

 private:
  std::size_t size_;
  std::size_t stride_;
  std::size_t dimension_;
  std::vector<double> values_;
};

// A column that is an affine function of earlier ones, up to rounding, gives no coordinate.
class Whitening {
 public:
  explicit Whitening(const Table& table);

  const Points& rows() const { return rows_; }
  // A query equal to a row gets that row's coordinates, to the last bit.
  Points apply(const Queries& queries) const;

 private:
  // Makes the next coordinate from a column, by Gram-Schmidt.
  struct Step {
    std::size_t column;
    double mean;
    std::vector<double> shares;  // of the earlier coordinates
    double length;
  };

  Points scaled(const Queries& queries) const;
  static std::pair<std::vector<Step>, Points> fit(const Points& raw,
                                                  std::span<const double> weights);

  std::vector<double> centers_;
  std::vector<double> units_;
  std::vector<Step> steps_;
  Points rows_{0, 0};
};

}  // namespace leadline::projection
