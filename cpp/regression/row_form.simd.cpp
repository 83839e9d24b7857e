#include "regression/row_form.hpp"

#include "support/simd.hpp"

namespace leadline::detail {

// A step of the compensated dot product of Ogita, Rump and Oishi (2005).
template <>
LEADLINE_KERNEL void add_products<kIsa>(CompensatedSums& sums, double head, double tail,
                                        const double* values, std::size_t count) {
  const double size = __builtin_fabs(head) + kLeastWeight;
  for (std::size_t i = 0; i < count; ++i) {
    const double value = values[i];
    const double before = sums.heads[i];
    const double product = head * value;
    const double after = before + product;
    const double absorbed = after - before;
    const double lost_in_sum = (before - (after - absorbed)) + (product - absorbed);
    sums.heads[i] = after;
    sums.tails[i] += lost_in_sum + (__builtin_fma(head, value, -product) + tail * value);
    sums.sizes[i] += size * __builtin_fabs(value);
  }
}

}  // namespace leadline::detail
