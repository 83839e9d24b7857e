#include "regression/m_estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "exact/ordering.hpp"
#include "regression/dense/whitening.hpp"
#include "regression/least_absolute_deviations.hpp"
#include "regression/row_form.hpp"
#include "support/job.hpp"
#include "support/sorting.hpp"

namespace leadline {
namespace {

using dense::Vector;

// The median absolute value of a standard normal variable.
constexpr double kNormalQuartile = 0.6744897501960817;

// Residuals are capped at so many first scales.
constexpr double kFarthest = 0x1p1000;

// A scale that falls below this share of the first one is on its way to 0.
constexpr double kCollapse = 0x1p-36;

double median(const Vector& values) {
  const double upper = nth_smallest(values, values.size() / 2);
  if (values.size() % 2 == 1) return upper;
  return std::midpoint(nth_smallest(values, values.size() / 2 - 1), upper);
}

void weigh(const Vector& residuals, Loss loss, double bend, Vector& weights) {
  if (loss == Loss::huber) {
    std::ranges::transform(residuals, weights.begin(), [=](double residual) {
      return bend / std::max(std::abs(residual), bend);
    });
  } else {
    std::ranges::transform(residuals, weights.begin(), [=](double residual) {
      const double share = std::min(std::abs(residual), bend) / bend;
      return (1 - share * share) * (1 - share * share);
    });
  }
}

// Huber's scale may grow away from 0, so it starts from the rows that are off the fit.
double first_scale(const Vector& residuals, Loss loss) {
  Vector sizes;
  for (const double residual : residuals) {
    if (residual != 0 || loss != Loss::huber)
      sizes.push_back(std::min(std::abs(residual), kFarthest));
  }
  return sizes.empty() ? 0 : median(sizes) / kNormalQuartile;
}

// The residuals of a fit in stored units, as multiples of `unit`, and their first scale.
struct Residuals {
  Vector values;
  Rational unit;
  double scale = 0;
};

Residuals residuals_of(const LinearFit& fit, const Table& table, Loss loss) {
  std::vector<Rational> weights{-fit.intercept};
  for (const Rational& slope : fit.slopes) weights.push_back(-slope);
  weights.emplace_back(1);
  const IntegerVector whole = to_integers(weights);
  const RowForm form(whole, table);
  Residuals residuals{Vector(table[0].size()), Rational::power(2, -form.exponent()) / whole.back()};
  form.estimates(0, residuals.values);
  // Beside far larger values, the typical residual may have lost its digits to underflow.
  constexpr int kLeastExponent = -900;
  for (Dyadic zoom{1, 0};;) {
    residuals.scale = first_scale(residuals.values, loss);
    if (residuals.scale == 0 || std::ilogb(residuals.scale) >= kLeastExponent) return residuals;
    zoom.exponent -= kLeastExponent;
    residuals.unit *= Rational::power(2, kLeastExponent);
    const Scalar factor(nearest_double(zoom), &zoom);
    interruptible_for(residuals.values.size(), [&](std::size_t row) {
      residuals.values[row] = estimate([&](auto as) { return form.at(row)(as) * as(factor); });
    });
  }
}

// The table with its wide predictors measured from a middle row, so that doubles resolve them.
Table narrowed(Table table) {
  for (Column& column : std::span(table).first(table.size() - 1)) {
    if (!column.values.is_wide()) continue;
    std::vector<Index> rows = identity_order(column.size());
    const auto difference = [&](Index i, Index j) { return column.values.difference(i, j); };
    const Index middle = select_middle(std::span(rows), difference).first;
    Vector offsets(column.size());
    interruptible_for(offsets.size(), [&](std::size_t i) {
      offsets[i] = nearest_double(AsDyadic{}(column.values[i]) - AsDyadic{}(column.values[middle]));
    });
    column.scale.origin = column.user_value(middle);
    column.values = Numbers(std::move(offsets));
  }
  return table;
}

// Chooses the scale that weighs the rows, in search of one that equals the scale of the residuals.
// Taking each of those as it comes is quickest, but on few rows it can swing for ever, or creep.
// So later the scale waits for the fit to settle. Its steps then grow until one goes too far, and
// turn back along the secant.
class ScaleSearch {
 public:
  double scale() const { return scale_; }

  // `measured` is the scale of the residuals, and `movement` the last change in the fit.
  void approach(double measured, double movement) {
    if (++calls_ <= kPlainSteps) {
      scale_ = measured;
      return;
    }
    const double gap = measured - scale_;
    if (movement >= std::abs(gap) / 16) return;
    const double before = std::exchange(gap_, gap);
    gain_ *= before * gap < 0 ? before / (before - gap) : 1.5;
    gain_ = std::min(gain_, scale_ / 2 / std::abs(gap));
    scale_ += gain_ * gap;
  }

 private:
  static constexpr std::size_t kPlainSteps = 100;

  std::size_t calls_ = 0;
  double scale_ = 1;
  double gain_ = 0.5;
  double gap_ = 0;
};

class Reweighting {
 public:
  // The response is the start's residuals, in units of their scale.
  Reweighting(std::span<const Column> predictors, Vector response, const MOptions& options)
      : options_(options),
        response_(std::move(response)),
        residuals_(response_),
        scratch_(response_.size()),
        weights_(first_weights()),
        whitening_(predictors, identity_order(response_.size()), weights_),
        design_(0, whitening_.size()),
        coefficients_(whitening_.size()) {
    whitening_.load(0, response_.size(), design_);
  }

  double scale() const { return scale_; }
  const Vector& weights() const { return weights_; }
  LinearFit correction() const { return whitening_.to_fit(coefficients_); }

  // Returns whether the fit and the scale have settled.
  bool iterate() {
    checkpoint();
    const double movement = refit();
    dense::combine(design_, coefficients_, residuals_);
    for (std::size_t i = 0; i < residuals_.size(); ++i) {
      residuals_[i] = response_[i] - residuals_[i];
      // In this order, min turns a NaN from overflow into a distant row.
      scratch_[i] = std::min(kFarthest, std::abs(residuals_[i]));
      residuals_[i] = std::copysign(scratch_[i], residuals_[i]);
    }
    scale_ = median(scratch_) / kNormalQuartile;
    if (scale_ < kCollapse) {
      const double reach = std::sqrt(kCollapse);
      std::ranges::transform(scratch_, weights_.begin(), [=](double size) { return size < reach; });
      scale_ = 0;
      return true;
    }
    const bool has_settled =
        std::max(movement, std::abs(scale_ - search_.scale())) <= options_.tolerance * scale_;
    search_.approach(scale_, movement);
    weigh(residuals_, options_.loss, options_.tuning * (has_settled ? scale_ : search_.scale()),
          weights_);
    return has_settled;
  }

 private:
  Vector first_weights() const {
    Vector weights(response_.size());
    weigh(response_, options_.loss, options_.tuning, weights);
    return weights;
  }

  // The Gram matrix shapes the steps but not their limit, so it may lag a little behind the
  // weights.
  void refresh_gram() {
    const auto is_close = [](double now, double then) { return std::abs(now - then) <= then / 16; };
    if (std::ranges::equal(weights_, gram_weights_, is_close)) return;
    gram_weights_ = weights_;
    const dense::Matrix gram = dense::gram(design_, weights_);
    total_weight_ = gram(0, 0);
    root_ = dense::inverse_root(gram);
  }

  // A step of weighted least squares. Returns the root mean square change in the fitted values.
  double refit() {
    refresh_gram();
    std::ranges::transform(weights_, residuals_, scratch_.begin(), std::multiplies{});
    const Vector whitened = dense::project(root_.factor, dense::project(design_, scratch_));
    const double squares =
        std::inner_product(whitened.begin(), whitened.end(), whitened.begin(), 0.0);
    if (!whitening_.is_regular() || !root_.is_regular || !std::isfinite(squares)) {
      throw NoConvergence(
          "the predictors are too nearly collinear, on the rows with weight, to determine a fit");
    }
    Vector step(coefficients_.size());
    dense::combine(root_.factor, whitened, step);
    for (std::size_t j = 0; j < step.size(); ++j) coefficients_[j] += step[j];
    return std::sqrt(squares / total_weight_);
  }

  MOptions options_;
  Vector response_;
  Vector residuals_;
  Vector scratch_;
  Vector weights_;
  dense::Whitening whitening_;
  dense::Matrix design_;
  Vector coefficients_;
  double scale_ = 1;  // of the residuals
  ScaleSearch search_;
  Vector gram_weights_;
  double total_weight_ = 0;
  dense::InverseRoot root_;
};

}  // namespace

MEstimate m_estimate(Table table, const std::optional<LinearFit>& start, const MOptions& options) {
  LinearFit fit = start ? *start : least_absolute_deviations(table, {1, 2}).fit;
  fit.support.clear();
  auto [response, unit, scale] = residuals_of(to_stored_units(fit, table), table, options.loss);
  std::vector<std::uint8_t> is_on_start(response.size());
  std::ranges::transform(response, is_on_start.begin(), [](double value) { return value == 0; });
  const auto settle_on_start = [&](std::size_t iterations) -> MEstimate {
    return {fit, 0, {is_on_start.begin(), is_on_start.end()}, iterations};
  };

  if (scale == 0) return settle_on_start(0);
  for (double& value : response) value = std::clamp(value / scale, -kFarthest, kFarthest);
  unit *= Rational::of(scale);

  table = narrowed(std::move(table));
  Reweighting state({table.data(), table.size() - 1}, std::move(response), options);
  std::size_t iterations = 1;
  for (; !state.iterate(); ++iterations) {
    if (iterations >= options.max_iterations) {
      throw NoConvergence("the fit did not converge in max_iterations=" +
                          std::to_string(iterations));
    }
  }
  if (state.scale() == 0 && 2 * std::ranges::count(is_on_start, 1) > std::ssize(is_on_start)) {
    return settle_on_start(iterations);
  }

  fit = to_stored_units(std::move(fit), table);
  const LinearFit correction = state.correction();
  fit.intercept += correction.intercept * unit;
  for (std::size_t j = 0; j < fit.slopes.size(); ++j) fit.slopes[j] += correction.slopes[j] * unit;
  return {to_user_units(std::move(fit), table),
          Rational::of(state.scale()) * unit * table.back().scale.unit, state.weights(),
          iterations};
}

}  // namespace leadline
