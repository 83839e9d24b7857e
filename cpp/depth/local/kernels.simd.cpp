#include "depth/local/kernels.hpp"

#include "support/simd.hpp"

namespace leadline::local {

template <>
LEADLINE_KERNEL SumCounts count_sums<kIsa>(const SignedRun* runs, std::size_t run_count,
                                           std::size_t size, double low, double high) {
  using Doubles = Batch<double>;
  static constexpr double kLanes[kPadding] = {0, 1, 2, 3, 4, 5, 6, 7};
  const Doubles zero(0);
  const Doubles one(1);
  Doubles under_low = zero;
  Doubles up_to_high = zero;
  Doubles lanes_left = static_cast<double>(size) - 1 - Doubles::load_unaligned(kLanes);
  for (std::size_t i = 0; i < size; i += Doubles::size) {
    Doubles least = lanes_left;
    Doubles sum = zero;
    for (std::size_t j = 0; j < run_count; ++j) {
      const Doubles value = runs[j].sign * Doubles::load_unaligned(runs[j].values + i);
      least = xsimd::min(least, value);
      sum += value;
    }
    under_low += xsimd::select((least >= zero) & (sum < Doubles(low)), one, zero);
    up_to_high += xsimd::select((least >= zero) & (sum <= Doubles(high)), one, zero);
    lanes_left -= Doubles::size;
  }
  return {static_cast<std::size_t>(xsimd::reduce_add(under_low)),
          static_cast<std::size_t>(xsimd::reduce_add(up_to_high))};
}

}  // namespace leadline::local
