#include "depth/projection/whitening.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "support/job.hpp"
#include "support/sorting.hpp"

namespace leadline::projection {
namespace {

constexpr int kReweightings = 4;
// Weights reach 0 at this multiple of the median squared distance.
constexpr double kReach = 3;
// A column with less than this share left over is taken for rounding noise.
constexpr double kNoise = 1e-11;
// Points further out are drawn in along their rays, so that squares do not overflow.
constexpr double kFarthest = 1e100;

double weighted_dot(std::span<const double> weights, std::span<const double> a,
                    std::span<const double> b) {
  double sum = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) sum += weights[i] * a[i] * b[i];
  return sum;
}

void subtract(std::span<double> values, double share, std::span<const double> other) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= share * other[i];
}

double offset_from(double center, Ratio value) {
  if (value.is_double()) return value.numerator.rounded - center;
  return -estimate_ratio([&](auto as) { return value.offset_of(center, as); },
                         [&](auto as) { return as(value.denominator); });
}

}  // namespace

std::vector<double> Points::point(std::size_t i) const {
  std::vector<double> coordinates(dimension_);
  for (std::size_t j = 0; j < dimension_; ++j) coordinates[j] = column(j)[i];
  return coordinates;
}

std::vector<double> Points::squared_lengths() const {
  std::vector<double> sums(size_);
  for (std::size_t j = 0; j < dimension_; ++j) {
    const auto values = column(j);
    for (std::size_t i = 0; i < size_; ++i) sums[i] += values[i] * values[i];
  }
  return sums;
}

std::span<double> Points::add_column() {
  values_.resize(values_.size() + stride_);
  return column(dimension_++);
}

Whitening::Whitening(const Table& table) {
  const std::size_t size = table[0].size();
  for (const Column& column : table) {
    checkpoint();
    const double center = nth_smallest(column.values.rounded(), size / 2);
    std::vector<double> distances;
    for (std::size_t i = 0; i < size; ++i) {
      const double offset = offset_from(center, {column.values[i]});
      if (offset != 0) distances.push_back(std::min(std::abs(offset), 1e300));
    }
    centers_.push_back(center);
    units_.push_back(distances.empty() ? 1 : nth_smallest(distances, distances.size() / 2));
  }

  const Points raw = scaled(rows_as_queries(table));
  std::vector<double> weights(size, 1 / static_cast<double>(size));
  std::tie(steps_, rows_) = fit(raw, weights);
  for (int round = 0; round < kReweightings; ++round) {
    weights = rows_.squared_lengths();
    const double reach = kReach * nth_smallest(weights, size / 2);
    if (reach == 0) break;
    for (double& weight : weights) weight = weight < reach ? std::pow(1 - weight / reach, 2) : 0;
    const double total = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights) weight /= total;
    auto [steps, rows] = fit(raw, weights);
    if (steps.size() < steps_.size()) break;
    steps_ = std::move(steps);
    rows_ = std::move(rows);
  }
}

Points Whitening::scaled(const Queries& queries) const {
  Points points(queries[0].size(), queries.size());
  interruptible_for(points.size(), [&](std::size_t i) {
    double largest = 0;
    for (std::size_t j = 0; j < queries.size(); ++j) {
      const double value = offset_from(centers_[j], queries[j][i]) / units_[j];
      points.column(j)[i] = std::clamp(value, -1e308, 1e308);
      largest = std::max(largest, std::abs(points.column(j)[i]));
    }
    if (largest <= kFarthest) return;
    for (std::size_t j = 0; j < queries.size(); ++j) points.column(j)[i] *= kFarthest / largest;
  });
  return points;
}

std::pair<std::vector<Whitening::Step>, Points> Whitening::fit(const Points& raw,
                                                               std::span<const double> weights) {
  std::vector<Step> steps;
  Points white(raw.size(), 0);
  std::vector<double> rest(raw.size());
  for (std::size_t j = 0; j < raw.dimension(); ++j) {
    checkpoint();
    const auto column = raw.column(j);
    Step step{j, std::inner_product(weights.begin(), weights.end(), column.begin(), 0.0), {}, 0};
    std::ranges::transform(column, rest.begin(), [&](double value) { return value - step.mean; });
    for (std::size_t k = 0; k < white.dimension(); ++k) {
      step.shares.push_back(weighted_dot(weights, rest, white.column(k)));
      subtract(rest, step.shares.back(), white.column(k));
    }
    step.length = std::sqrt(weighted_dot(weights, rest, rest));
    const double whole = std::sqrt(weighted_dot(weights, column, column));
    if (step.length <= kNoise * std::max(whole, kNoise)) continue;
    std::ranges::transform(rest, white.add_column().begin(), [&](double value) {
      return std::clamp(value / step.length, -1e150, 1e150);
    });
    steps.push_back(std::move(step));
  }
  return {std::move(steps), std::move(white)};
}

Points Whitening::apply(const Queries& queries) const {
  const Points raw = scaled(queries);
  Points white(raw.size(), steps_.size());
  for (std::size_t j = 0; j < steps_.size(); ++j) {
    checkpoint();
    const Step& step = steps_[j];
    const auto rest = white.column(j);
    std::ranges::transform(raw.column(step.column), rest.begin(),
                           [&](double value) { return value - step.mean; });
    for (std::size_t k = 0; k < j; ++k) subtract(rest, step.shares[k], white.column(k));
    for (double& value : rest) value = std::clamp(value / step.length, -1e150, 1e150);
  }
  return white;
}

}  // namespace leadline::projection
