#include "regression/lad/sums.hpp"

#include <bit>
#include <vector>

#include "support/job.hpp"

namespace leadline::lad {

std::array<Dyadic, 2> sums_by_label(const Numbers& values, std::span<const std::uint8_t> labels) {
  std::array<Dyadic, 2> sums;
  if (values.is_wide() || values.size() < 100) {
    interruptible_for(values.size(), [&](std::size_t i) {
      sums[labels[i]] = sums[labels[i]] + AsDyadic{}(values[i]);
    });
    return sums;
  }

  // Doubles with one sign and exponent add as integers, so each such kind gets its own total.
  constexpr std::uint64_t kImplicit = std::uint64_t{1} << 52;
  constexpr std::size_t kKinds = 1 << 12;
  std::vector<__uint128_t> totals(2 * kKinds);
  interruptible_for(values.size(), [&, rounded = values.rounded()](std::size_t i) {
    const auto bits = std::bit_cast<std::uint64_t>(rounded[i]);
    const std::uint64_t is_normal = (bits << 1) >= 2 * kImplicit;
    totals[2 * (bits >> 52) + labels[i]] += (bits & (kImplicit - 1)) | is_normal << 52;
  });
  for (std::size_t k = 0; k < totals.size(); ++k) {
    if (totals[k] == 0) continue;
    const int biased = static_cast<int>(k / 2) & 0x7ff;
    const Dyadic total{static_cast<__int128_t>(totals[k]), (biased > 0 ? biased : 1) - 1075};
    sums[k % 2] = sums[k % 2] + (k < kKinds ? total : -total);
  }
  return sums;
}

}  // namespace leadline::lad
