// Rows as linear forms, and the exact vectors that they are applied to. The hyperplanes where the
// forms vanish make a central arrangement.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "exact/linear_algebra.hpp"
#include "geometry/sign_bits.hpp"

namespace leadline {

// A vector whose length does not matter. It is scaled so that its largest coordinate is near 1.
class Ray {
 public:
  explicit Ray(const IntegerVector& direction);

  std::size_t size() const { return exact_.size(); }
  Scalar operator[](std::size_t j) const { return {filter_[j].value, &exact_[j]}; }
  std::span<const Dyadic> exact() const { return exact_; }
  const FilterWeight* filter() const { return filter_.data(); }
  Ray operator-() const;

 private:
  std::vector<Dyadic> exact_;
  std::vector<FilterWeight> filter_;
};

// For each row, in words of 64.
using Signs = std::vector<SignBits>;

inline int sign_at(std::span<const SignBits> signs, std::size_t row) {
  return signs[row / kRowsInWord].sign(row % kRowsInWord);
}

Agreement agreement(std::span<const SignBits> first, std::span<const SignBits> second);

class Forms {
 public:
  explicit Forms(std::vector<Numbers> columns);
  Forms(Forms&&) = default;
  Forms& operator=(Forms&&) = default;

  std::size_t size() const { return columns_[0].size(); }
  std::size_t width() const { return columns_.size(); }
  const Numbers& column(std::size_t j) const { return columns_[j]; }
  IntegerVector whole_row(std::size_t row) const;  // a positive multiple

  // A polynomial for staged.hpp.
  template <class As>
  auto value(std::size_t row, const Ray& ray, As as) const {
    auto sum = as(columns_[0][row]) * as(ray[0]);
    for (std::size_t j = 1; j < width(); ++j) sum = sum + as(columns_[j][row]) * as(ray[j]);
    return sum;
  }

  int sign(std::size_t row, const Ray& ray) const;
  double rough_value(std::size_t row, const Ray& ray) const;  // with no promise of accuracy

  // Where the row vanishes on the line from `start` along `step`: a positive multiple of `start`,
  // plus any of `step`. The row must not vanish on `step`.
  Ray root(std::size_t row, const Ray& start, const Ray& step) const;

  Signs all_open() const;
  Signs signs(const Ray& ray) const;

  // Gives the rows that are open their signs on the positive combinations of the rays.
  void settle(std::span<const Ray* const> rays, std::span<SignBits> signs) const;

 private:
  std::vector<Numbers> columns_;
  std::vector<const double*> rounded_;
};

}  // namespace leadline
