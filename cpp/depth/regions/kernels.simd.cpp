#include "depth/regions/kernels.hpp"

#include <bit>

#include "exact/staged.hpp"
#include "support/simd.hpp"

namespace leadline::regions {
namespace {

using Doubles = Batch<double>;
using Indices = Batch<Index>;
using Bits = std::uint64_t;

constexpr std::size_t kLanes = Doubles::size;
static_assert(Indices::size == 2 * kLanes && Indices::size <= kPadding);

// A bit for each of the `width` positions from i on that lies before the end.
Bits lanes_at(std::size_t i, std::size_t size, std::size_t width = kLanes) {
  return (Bits{1} << (i < size ? std::min(size - i, width) : 0)) - 1;
}

// Stores the chosen lanes one after another, and may write a whole vector to do so.
template <class T>
T* append(Batch<T> values, Bits chosen, T* next) {
  if constexpr (kIsa == Isa::avx512) {
    compress(values, xsimd::batch_bool<T>::from_mask(chosen)).store_unaligned(next);
    return next + std::popcount(chosen);
  }
  T lanes[Batch<T>::size];
  values.store_unaligned(lanes);
  for (const T lane : lanes) {
    *next = lane;
    next += chosen & 1;
    chosen >>= 1;
  }
  return next;
}

Indices positions_from(std::size_t first) {
  constexpr Index kOffsets[kPadding] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return Indices::load_unaligned(kOffsets) + static_cast<Index>(first);
}

template <class Test>
std::size_t count_if(const double* values, std::size_t size, Test passes) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < size; i += kLanes) {
    count += std::popcount(passes(Doubles::load_unaligned(values + i)).mask() & lanes_at(i, size));
  }
  return count;
}

template <class Test>
std::size_t keep_if(double* values, std::size_t size, Test passes) {
  double* next = values;
  for (std::size_t i = 0; i < size; i += kLanes) {
    const Doubles value = Doubles::load_unaligned(values + i);
    next = append(value, passes(value).mask() & lanes_at(i, size), next);
  }
  return next - values;
}

// Quickselect, which keeps one side of each pivot.
template <class ChoosePivot>
double select_with(double* values, std::size_t size, std::size_t rank, ChoosePivot choose_pivot) {
  while (size > 1) {
    const double pivot = choose_pivot(values, size, rank);
    const auto is_less = [=](Doubles value) { return value < pivot; };
    if (rank < count_if(values, size, is_less)) {
      size = keep_if(values, size, is_less);
      continue;
    }
    const std::size_t more = keep_if(values, size, [=](Doubles v) { return v > pivot; });
    if (rank < size - more) return pivot;
    rank -= size - more;
    size = more;
  }
  return values[0];
}

double median_of_three(const double* values, std::size_t size, std::size_t /*rank*/) {
  const double a = values[size / 4];
  const double b = values[size / 2];
  return std::max(std::min(a, b), std::min(std::max(a, b), values[size - 1 - size / 4]));
}

// A value a little to the inner side of the rank, so that what is kept is the smaller part.
double from_sample(const double* values, std::size_t size, std::size_t rank) {
  constexpr std::size_t kSample = 64;
  if (size < 8 * kSample) return median_of_three(values, size, rank);
  double sample[kSample + kPadding] = {};
  for (std::size_t i = 0; i < kSample; ++i) {
    // The fractional parts of multiples of the golden ratio, which no period in the values follows.
    sample[i] = values[static_cast<Index>((i + size) * 0x9e3779b9) * size >> 32];
  }
  const std::size_t position = rank * kSample / size;
  return select_with(sample, kSample, 2 * rank < size ? position + 3 : position - 3,
                     median_of_three);
}

// Bounds from above a row's height over the point.
class Clearance {
 public:
  Clearance(double point, double denominator)
      : point_(denominator != 0
                   ? point
                   : std::max(std::min(point, kHuge) * (1 - kSlack) - Bounded::kUnderflow, 0.0)),
        denominator_(denominator) {}

  Doubles operator()(Doubles row) const {
    if (denominator_ != 0) return row * denominator_ - point_;
    const Doubles bounded = max(row, Doubles(-kHuge));
    const Doubles size = abs(bounded);
    return bounded + max(size * kSlack, min(size, Doubles(Bounded::kUnderflow))) - point_;
  }

 private:
  static constexpr double kSlack = 8 * kEstimateAccuracy;
  static constexpr double kHuge = 0x1p1000;

  double point_;
  double denominator_;
};

}  // namespace

// The bound is that of CrossFilter. Products with a factor of 0 are exact.
template <>
LEADLINE_KERNEL std::size_t estimate_heights<kIsa>(const double* x, const double* y,
                                                   std::size_t size, FloatLine line,
                                                   double* heights, Index* unsure) {
  const Doubles run(line.run);
  const Doubles rise(line.rise);
  Index* next = unsure;
  for (std::size_t i = 0; i < size; i += kLanes) {
    const Doubles dx = Doubles::load_unaligned(x + i) - line.x;
    const Doubles dy = Doubles::load_unaligned(y + i) - line.y;
    const Doubles left = run * dy;
    const Doubles right = rise * dx;
    const Doubles height = left - right;
    height.store_unaligned(heights + i);
    const Doubles error =
        (abs(left) + abs(right)) * (0x1p-51 / kEstimateAccuracy) + Bounded::kUnderflow;
    Bits doubtful = ~(abs(height) > error).mask() & lanes_at(i, size);
    if (doubtful == 0) [[likely]]
      continue;
    doubtful &=
        ~(((run == 0.0) | (dy == 0.0)) & ((rise == 0.0) | (dx == 0.0)) & (height == 0.0)).mask();
    next = append(positions_from(i), doubtful, next);
  }
  return next - unsure;
}

template <>
LEADLINE_KERNEL double select_value<kIsa>(double* values, std::size_t size, std::size_t rank) {
  return select_with(values, size, rank, from_sample);
}

template <>
LEADLINE_KERNEL Sifted sift<kIsa>(const Index* rows, Spans spans, std::size_t size, Band band,
                                  Index* kept) {
  Sifted sifted;
  for (std::size_t i = 0; i < size; i += Indices::size) {
    Bits meeting = 0;
    for (const std::size_t half : {std::size_t{0}, kLanes}) {
      const Doubles start = Doubles::load_unaligned(spans.starts + i + half);
      const Doubles end = Doubles::load_unaligned(spans.ends + i + half) * spans.factor;
      const Doubles least = min(start, end);
      const Doubles greatest = max(start, end);
      const Bits lanes = lanes_at(i + half, size);
      const Bits under = (greatest < band.outer_floor).mask() & lanes;
      meeting |= (lanes & ~(under | (least > band.outer_ceiling).mask())) << half;
      sifted.dropped += std::popcount(under);
      sifted.dipping += std::popcount((least < band.floor).mask() & lanes);
      sifted.contained += std::popcount((greatest <= band.ceiling).mask() & lanes);
    }
    sifted.kept = append(Indices::load_unaligned(rows + i), meeting, kept + sifted.kept) - kept;
  }
  return sifted;
}

template <>
LEADLINE_KERNEL Passes list_passes<kIsa>(const double* starts, const double* ends, std::size_t size,
                                         PointHeights point, Moment* moments, Index* positions) {
  const Clearance at_start(point.start, point.denominator);
  const Clearance at_end(point.end, point.denominator);
  Passes passes;
  for (std::size_t i = 0; i < size; i += kLanes) {
    const Doubles start = at_start(Doubles::load_unaligned(starts + i));
    const Doubles end = at_end(Doubles::load_unaligned(ends + i));
    const Bits starts_under = (start <= 0.0).mask() & lanes_at(i, size);
    const Bits ends_under = (end <= 0.0).mask() & lanes_at(i, size);
    const auto ratio = xsimd::bitwise_cast<Moment>(abs(start / end));
    const auto sinks = xsimd::batch_bool_cast<Moment>(end <= 0.0);
    const Batch<Moment> odd = ratio | Batch<Moment>(1);
    append(select(sinks, odd, odd - Batch<Moment>(1)), starts_under ^ ends_under,
           moments + passes.size);
    passes.size =
        append(positions_from(i), starts_under ^ ends_under, positions + passes.size) - positions;
    passes.under_at_start += std::popcount(starts_under);
    passes.under_throughout += std::popcount(starts_under & ends_under);
  }
  return passes;
}

}  // namespace leadline::regions
