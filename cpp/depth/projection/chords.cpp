#include "depth/projection/chords.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "support/job.hpp"
#include "support/random.hpp"
#include "support/sorting.hpp"

namespace leadline::projection {
namespace {

constexpr double kAccuracy = 0x1p-47;
constexpr int kTrials = 12;

// Products of two coordinates or errors between these neither overflow nor underflow.
constexpr double kLargest = 1e100;
constexpr double kLeastError = 1e-100;

// A power of two near the median size of the values other than 0.
double typical_size(std::vector<double> values) {
  std::erase(values, 0.0);
  for (double& value : values) value = std::abs(value);
  const double median = nth_smallest(values, values.size() / 2);
  return std::ldexp(1.0, std::ilogb(std::clamp(median, 1 / kLargest, kLargest)));
}

}  // namespace

Chords::Chords(Plane points) : plane_(std::move(points)), rough_(plane_.size()) {
  choose_axes();
  const std::size_t size = plane_.size();
  std::vector<double> x(size);
  std::vector<double> y(size);
  parallel_for(size, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::tie(x[i], y[i]) = coordinates({plane_.x()[i]}, {plane_.y()[i]});
    }
  });
  x_unit_ = typical_size(x);
  y_unit_ = typical_size(y);
  const Rough center = in_frame(nth_smallest(x, size / 2), nth_smallest(y, size / 2));
  if (std::isfinite(center.error)) center_ = center;
  for (std::size_t i = 0; i < size; ++i) rough_[i] = in_frame(x[i], y[i]);
}

// Of a few random axes, takes those that put a sample of the points in the thinnest strips.
void Chords::choose_axes() {
  Random random;
  const auto any_point = [&] { return static_cast<Index>(random.below(plane_.size())); };
  std::array<Index, 15> sample{};
  std::ranges::generate(sample, any_point);
  const auto thickness = [&](Pair axis) {
    std::array<double, sample.size()> heights{};
    std::ranges::transform(sample, heights.begin(),
                           [&](Index i) { return std::abs(plane_.cross(axis, {axis.first, i})); });
    std::ranges::sort(heights);
    return heights[heights.size() / 2];
  };

  x_axis_ = {0, 1};
  double best = HUGE_VAL;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Pair axis{any_point(), any_point()};
    if (axis.first == axis.second) continue;
    if (const double found = thickness(axis); found < best) {
      best = found;
      x_axis_ = axis;
    }
  }

  // An axis to a very distant point would make all coordinates underflow.
  const double largest_area = best > 0 ? 1e30 * best : kLargest;
  y_axis_ = {x_axis_.first, 0};
  while (plane_.turn(x_axis_, y_axis_) == 0) ++y_axis_.second;
  best = HUGE_VAL;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Pair axis{x_axis_.first, any_point()};
    const double area = std::abs(plane_.cross(x_axis_, axis));
    if (area == 0 || area > largest_area) continue;
    if (const double found = thickness(axis) / area; found < best) {
      best = found;
      y_axis_ = axis;
    }
  }
  if (plane_.turn(x_axis_, y_axis_) < 0) std::swap(x_axis_, y_axis_);
}

std::pair<double, double> Chords::coordinates(Ratio x, Ratio y) const {
  const auto run = [&](Pair axis, auto as) {
    return as(plane_.x()[axis.second]) - as(plane_.x()[axis.first]);
  };
  const auto rise = [&](Pair axis, auto as) {
    return as(plane_.y()[axis.second]) - as(plane_.y()[axis.first]);
  };
  const auto area = [&](auto as) {
    return (run(x_axis_, as) * rise(y_axis_, as) - rise(x_axis_, as) * run(y_axis_, as)) *
           as(x.denominator) * as(y.denominator);
  };
  const double rough_area = estimate(area, kAccuracy);
  const auto height_over = [&](Pair axis) {
    const auto height = [&](auto as) {
      return rise(axis, as) * x.offset_of(plane_.x()[axis.first], as) * as(y.denominator) -
             run(axis, as) * y.offset_of(plane_.y()[axis.first], as) * as(x.denominator);
    };
    return estimate_ratio(estimate(height, kAccuracy), rough_area, height, area);
  };
  return {-height_over(y_axis_), height_over(x_axis_)};
}

Rough Chords::in_frame(double x, double y) const {
  const Rough point{x / x_unit_, y / y_unit_};
  if (point.size() > kLargest) return {0, 0, HUGE_VAL};
  return {point.x - center_.x, point.y - center_.y,
          kRelativeError * (point.size() + center_.size()) + kLeastError};
}

Rough Chords::locate(Ratio x, Ratio y) const {
  const auto [along_x, along_y] = coordinates(x, y);
  return in_frame(along_x, along_y);
}

auto Chords::cross_polynomial(const Chord& u, const Chord& v) const {
  return [this, &u, &v](auto as) {
    return along(plane_.x(), u, as) * along(plane_.y(), v, as) -
           along(plane_.y(), u, as) * along(plane_.x(), v, as);
  };
}

double Chords::accurate_cross(const Chord& u, const Chord& v) const {
  return estimate(cross_polynomial(u, v), kAccuracy);
}

int Chords::exact_turn(Chord u, Chord v) const {
  if (u.second_weight == 0 && v.second_weight == 0 && u.first_weight * v.first_weight == 1) {
    if (u.first.first == v.first.second && u.first.second == v.first.first) return 0;
    if (u.first.first == v.first.first && u.first.second == v.first.second) return 0;
    return plane_.turn(u.first, v.first);
  }
  return sign_of(cross_polynomial(u, v));
}

}  // namespace leadline::projection
