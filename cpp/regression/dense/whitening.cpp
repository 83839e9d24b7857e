#include "regression/dense/whitening.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/job.hpp"

namespace leadline::dense {

Whitening::Whitening(std::span<const Column> predictors, std::span<const Index> rows,
                     std::span<const double> weights)
    : predictors_(predictors) {
  Vector shares(weights.begin(), weights.end());
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= total;

  Matrix sample = gather(rows);
  centers_ = project(sample, shares);
  centers_.erase(centers_.begin());
  for (std::size_t j = 0; j < predictors.size(); ++j) {
    checkpoint();
    const std::span<const double> values = sample.column(j + 1);
    double reach = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      reach = std::max(reach, weights[i] > 0 ? std::abs(values[i] - centers_[j]) : 0);
    }
    factors_.push_back(1 / std::clamp(reach, 0x1p-1022, 0x1p1022));
    standardize(j, values.data(), sample);
  }
  root_ = inverse_root(gram(sample, shares));
}

Matrix Whitening::take(std::span<const Index> rows) const {
  Matrix matrix = gather(rows);
  for (std::size_t j = 0; j < predictors_.size(); ++j) standardize(j, &matrix(0, j + 1), matrix);
  decorrelate(matrix);
  return matrix;
}

void Whitening::load(std::size_t begin, std::size_t end, Matrix& block) const {
  block.set_rows(end - begin);
  std::ranges::fill(block.column(0), 1.0);
  for (std::size_t j = 0; j < predictors_.size(); ++j) {
    standardize(j, &predictors_[j].values.rounded()[begin], block);
  }
  decorrelate(block);
}

LinearFit Whitening::to_fit(std::span<const double> coefficients) const {
  Vector standard(size());
  combine(root_.factor, coefficients, standard);
  LinearFit fit{Rational::of(standard[0]), {}, {}};
  for (std::size_t j = 0; j < predictors_.size(); ++j) {
    fit.slopes.push_back(Rational::of(standard[j + 1]) * Rational::of(factors_[j]));
    fit.intercept -= fit.slopes[j] * Rational::of(centers_[j]);
  }
  return fit;
}

Matrix Whitening::gather(std::span<const Index> rows) const {
  Matrix matrix(rows.size(), size());
  std::ranges::fill(matrix.column(0), 1.0);
  for (std::size_t j = 0; j < predictors_.size(); ++j) {
    checkpoint();
    const std::span<const double> values = predictors_[j].values.rounded();
    std::ranges::transform(rows, &matrix(0, j + 1), [&](Index row) { return values[row]; });
  }
  return matrix;
}

void Whitening::standardize(std::size_t predictor, const double* values, Matrix& out) const {
  dispatch([&]<Isa isa> {
    standardize_kernel<isa>(values, out.rows(), centers_[predictor], factors_[predictor],
                            &out(0, predictor + 1));
  });
}

void Whitening::decorrelate(Matrix& matrix) const {
  for (std::size_t begin = 0; begin < matrix.rows(); begin += kBlockRows) {
    checkpoint();
    const View block = matrix.slice(begin, std::min(begin + kBlockRows, matrix.rows()));
    for (std::size_t j = size(); j-- > 0;) {
      combine(first_columns(block, j + 1), root_.factor.column(j), matrix.column(j).subspan(begin));
    }
  }
}

}  // namespace leadline::dense
