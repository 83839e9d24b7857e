#pragma once

#include <span>

#include "exact/column.hpp"
#include "regression/dense/matrix.hpp"
#include "regression/linear_fit.hpp"

namespace leadline::dense {

// Coordinates for the rows (1, predictors) in which some weighted rows are nearly orthonormal.
// Float arithmetic in them does not depend on the units, offsets or correlations of the predictors.
class Whitening {
 public:
  // There is a weight for each of the rows, and some are positive.
  Whitening(std::span<const Column> predictors, std::span<const Index> rows,
            std::span<const double> weights);

  std::size_t size() const { return predictors_.size() + 1; }

  // Whether doubles can tell each predictor from a combination of the others, on those rows.
  bool is_regular() const { return root_.is_regular; }

  Matrix take(std::span<const Index> rows) const;

  // Overwrites the block with the rows in [begin, end).
  void load(std::size_t begin, std::size_t end, Matrix& block) const;

  // The fit in stored units that has these coefficients, which must be finite.
  LinearFit to_fit(std::span<const double> coefficients) const;

 private:
  Matrix gather(std::span<const Index> rows) const;
  void standardize(std::size_t predictor, const double* values, Matrix& out) const;
  void decorrelate(Matrix& matrix) const;

  std::span<const Column> predictors_;
  Vector centers_;
  Vector factors_;
  InverseRoot root_;
};

}  // namespace leadline::dense
