#include "regression/depth/line_depth.hpp"

#include "support/simd.hpp"

namespace leadline::detail {
namespace {

// The extremes of the walk at its stops. A stretch of steps is opened only if it could pass them.
struct Extremes {
  std::int64_t lowest = 0;
  std::int64_t highest = 0;

  void reach(std::int64_t height) {
    lowest = height < lowest ? height : lowest;
    highest = height > highest ? height : highest;
  }

  template <int kSteps>
  void visit(std::int64_t start, RowBits up, RowBits down, RowBits stops) {
    constexpr RowBits kStretch = first_bits(kSteps);
    const int rise = std::popcount(up & kStretch);
    const int fall = std::popcount(down & kStretch);
    if ((stops & kStretch) == 0 || (start - fall >= lowest && start + rise <= highest)) return;
    if constexpr (kSteps == 1) {
      reach(start + rise - fall);
    } else {
      constexpr int kPart = kSteps / 4;
      for (int part = 0; part < 4; ++part, up >>= kPart, down >>= kPart, stops >>= kPart) {
        visit<kPart>(start, up, down, stops);
        start += std::popcount(up & first_bits(kPart)) - std::popcount(down & first_bits(kPart));
      }
    }
  }
};

}  // namespace

template <>
LEADLINE_KERNEL Index walk_signs<kIsa>(const SignBits* signs, const RowBits* stops,
                                       std::size_t rows) {
  const std::size_t words = (rows + kRowsInWord - 1) / kRowsInWord;
  Extremes extremes;
  std::int64_t positive = 0;
  std::int64_t negative = 0;
  // The last stop of each word comes near enough to the extremes that most words stay shut.
  for (std::size_t i = 0; i < words; ++i) {
    if (stops[i] != 0) {
      const RowBits taken = first_bits(std::bit_width(stops[i]));
      extremes.reach(positive - negative + std::popcount(signs[i].positive & taken) -
                     std::popcount(signs[i].negative & taken));
    }
    positive += std::popcount(signs[i].positive);
    negative += std::popcount(signs[i].negative);
  }
  std::int64_t height = 0;
  for (std::size_t i = 0; i < words; ++i) {
    extremes.visit<kRowsInWord>(height, signs[i].positive, signs[i].negative, stops[i]);
    height += std::popcount(signs[i].positive) - std::popcount(signs[i].negative);
  }
  return depth_of_walk(rows, positive, negative, extremes.lowest, extremes.highest);
}

}  // namespace leadline::detail
