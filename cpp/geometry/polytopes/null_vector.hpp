// The vector orthogonal to some rows, in floats with error bounds: a hyperplane from its points, or
// a vertex from its hyperplanes. Gaussian elimination with complete pivoting.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "exact/precise.hpp"
#include "support/index.hpp"

namespace leadline::polytopes {

// Number is Bounded or Precise. One object serves many problems without allocating.
template <class Number>
class NullVector {
 public:
  // The true rows must have a rank below `width`. write(name, out) writes one of them. Fails
  // unless floats show that the rank is width - 1.
  template <class Write>
  bool solve(std::span<const Index> names, std::size_t width, const Write& write) {
    width_ = width;
    names_.assign(names.begin(), names.end());
    entries_.resize(names.size() * width);
    for (std::size_t i = 0; i < names.size(); ++i) write(names[i], row(i));
    columns_.resize(width);
    std::iota(columns_.begin(), columns_.end(), Index{0});
    for (std::size_t step = 0; step + 1 < width; ++step) {
      if (!eliminate(step)) return false;
    }
    solution_.resize(width);
    solution_[columns_.back()] = {1};
    for (std::size_t step = width - 1; step-- > 0;) {
      Number sum = row(step)[width - 1];
      for (std::size_t j = step + 1; j + 1 < width; ++j) {
        sum = sum + row(step)[j] * solution_[columns_[j]];
      }
      solution_[columns_[step]] = -sum;
    }
    return true;
  }

  std::span<const Number> solution() const { return solution_; }

  // The solution as a point: without its first entry, and divided by that.
  std::span<const Number> as_point() {
    const Number scale = reciprocal(solution_[0]);
    for (Number& value : solution_) value = value * scale;
    return solution().subspan(1);
  }

  // The names of width - 1 independent rows.
  std::span<const Index> basis() const { return std::span(names_).first(width_ - 1); }

 private:
  Number* row(std::size_t i) { return &entries_[i * width_]; }

  bool eliminate(std::size_t step) {
    std::size_t best_row = step;
    std::size_t best_column = step;
    double largest = 0;
    for (std::size_t i = step; i < names_.size(); ++i) {
      for (std::size_t j = step; j < width_; ++j) {
        const double size = std::abs(row(i)[j].value);
        const bool is_larger = size > largest;
        best_row = is_larger ? i : best_row;
        best_column = is_larger ? j : best_column;
        largest = std::max(largest, size);
      }
    }
    if (largest == 0 || !row(best_row)[best_column].is_within(0x1p-10)) return false;
    std::swap(names_[step], names_[best_row]);
    std::swap(columns_[step], columns_[best_column]);
    for (std::size_t j = step; j < width_; ++j) std::swap(row(step)[j], row(best_row)[j]);
    for (std::size_t i = 0; i < names_.size(); ++i) std::swap(row(i)[step], row(i)[best_column]);

    Number* pivot = row(step);
    const Number scale = reciprocal(pivot[step]);
    for (std::size_t j = step + 1; j < width_; ++j) pivot[j] = pivot[j] * scale;
    for (std::size_t i = step + 1; i < names_.size(); ++i) {
      Number* other = row(i);
      const Number factor = other[step];
      for (std::size_t j = step + 1; j < width_; ++j) other[j] = other[j] - factor * pivot[j];
    }
    return true;
  }

  std::size_t width_ = 0;
  std::vector<Index> names_;
  std::vector<Index> columns_;
  std::vector<Number> entries_;
  std::vector<Number> solution_;
};

}  // namespace leadline::polytopes
