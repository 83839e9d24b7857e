// The vector loops of the searches with several predictors. No result depends on the vector width.
#pragma once

#include <cstddef>

#include "exact/bounded.hpp"
#include "support/dispatch.hpp"
#include "support/index.hpp"

namespace leadline::lms {

// Arrays for these kernels are padded to a multiple of this length.
inline constexpr std::size_t kPadding = 8;

constexpr std::size_t padded(std::size_t size) {
  return (size + kPadding - 1) / kPadding * kPadding;
}

// The absolute residuals of a fit. `columns` holds one column for each of the `count` coefficients
// and then the response, each of the given length.
template <Isa>
void absolute_residuals(const double* columns, std::size_t length, const double* coefficients,
                        std::size_t count, double* sizes);

// A column of Bounded numbers is stored as `length` values and then as many errors.
// Sets result = first - factor * second.
template <Isa>
void subtract_multiple(const double* first, Bounded factor, const double* second,
                       std::size_t length, double* result);

// Rows whose residuals are offset - t * rate, for the fits along a line with parameter t.
struct LineOfFits {
  const double* offsets;  // two columns of Bounded numbers
  const double* rates;
  const double* weights;  // whole numbers
  std::size_t length;
  double* scratch;  // room for 2 * length
};

struct Range {
  double first;
  double last;

  bool is_empty() const { return first > last; }
  bool may_hold(Bounded t) const {
    return !(first - t.value > t.error || t.value - last > t.error);
  }
};

// Encloses the t that bring rows of total weight h within the half-width. Expected O(n) time if
// few t come close, and O(n²) at worst.
template <Isa>
Range covering_range(const LineOfFits& line, double half_width, Index h);

}  // namespace leadline::lms
