#include "regression/lad/kernels.hpp"

#include "support/simd.hpp"

namespace leadline::lad {

template <>
LEADLINE_KERNEL void subtract_from_response<kIsa>(Response response, std::size_t begin,
                                                  std::size_t count, double* values) {
  for (std::size_t i = 0; i < count; ++i) values[i] = response[begin + i] - values[i];
}

template <>
LEADLINE_KERNEL void assign_sides<kIsa>(double* __restrict residuals, const double* squared_lengths,
                                        std::size_t count, double reach, double quantile,
                                        std::int8_t* __restrict sides) {
  const double per_reach = 1 / reach;
  for (std::size_t i = 0; i < count; ++i) {
    const double scaled = residuals[i] * per_reach;
    const int is_far = scaled * scaled > squared_lengths[i];
    const int is_below = scaled < 0;
    sides[i] = static_cast<std::int8_t>(is_far * (1 - 2 * is_below));
    residuals[i] = is_far * (quantile - is_below);
  }
}

template <>
LEADLINE_KERNEL bool any_on_wrong_side<kIsa>(const double* residuals, const std::int8_t* sides,
                                             std::size_t count) {
  int wrong = 0;
  for (std::size_t i = 0; i < count; ++i) wrong += sides[i] * residuals[i] < 0;
  return wrong > 0;
}

}  // namespace leadline::lad
