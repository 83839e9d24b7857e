#include "regression/trends/cube.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <stdexcept>

#include "support/job.hpp"

namespace leadline::trends {
namespace {

// A float of 16 bits.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int digits = bits & 1023;
    if (exponent == 31) return NAN;
    const double size = (exponent == 0 ? 2 * digits : 1024 + digits) * 0x1p-25 * (1 << exponent);
    return bits >> 15 ? -size : size;
  }
};

template <class Stored>
Stored load(const std::byte* address, bool is_swapped) {
  if constexpr (std::same_as<Stored, Cell>) {
    return *reinterpret_cast<const Cell*>(address);
  } else {
    std::array<std::byte, sizeof(Stored)> bytes;
    std::memcpy(bytes.data(), address, sizeof(Stored));
    if (!is_swapped) return std::bit_cast<Stored>(bytes);
    std::ranges::reverse(bytes);
    return std::bit_cast<Stored>(bytes);
  }
}

const std::byte* start_of(std::size_t series, const Strided& array, const Cube& cube) {
  const auto* start = static_cast<const std::byte*>(array.data);
  for (std::size_t axis = cube.shape.size() - 1; start && axis-- > 0; series /= cube.shape[axis]) {
    start += static_cast<std::ptrdiff_t>(series % cube.shape[axis]) * array.strides[axis];
  }
  return start;
}

}  // namespace

std::size_t Cube::series_count() const {
  return std::accumulate(shape.begin(), shape.end() - 1, std::size_t{1}, std::multiplies());
}

Units::Units(const Scale& scale)
    : ratios_(std::array{scale.unit, scale.origin / scale.unit}),
      has_offset_(scale.origin.sign() != 0) {}

template <class Stored, class Value>
std::span<const Value> SeriesReader::gather(std::size_t series) {
  auto& values = std::get<std::vector<Value>>(buffers_);
  values.resize(steps_.size());
  kept_.resize(steps_.size());
  const std::byte* const start = start_of(series, cube_.values, cube_);
  const std::byte* const gaps = start_of(series, cube_.gaps, cube_);
  const std::ptrdiff_t stride = cube_.values.strides.back();
  const std::ptrdiff_t gap_stride = gaps ? cube_.gaps.strides.back() : 0;
  std::size_t size = 0;
  interruptible_for(steps_.size(), [&](Index i) {
    const std::ptrdiff_t step = steps_[i];
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 holds numbers here
    values[size] = static_cast<Value>(load<Stored>(start + step * stride, cube_.is_swapped));
    kept_[size] = i;
    bool is_gap = gaps && gaps[step * gap_stride] != std::byte{0};
    if constexpr (std::floating_point<Value>) is_gap |= !std::isfinite(values[size]);
    size += !is_gap;
  });
  kept_.resize(size);
  return {values.data(), size};
}

template <class Value>
Numbers SeriesReader::read_floating(std::span<const Value> values) {
  std::vector<double> multiples(values.size());
  const Grid grid = read_floats(values, std::span(multiples));
  auto known = units_by_grid_.find({grid.base, grid.exponent});
  if (known == units_by_grid_.end()) {
    const Units units({.unit = grid.unit() * cube_.tick, .grid = grid});
    known = units_by_grid_.emplace(std::pair(grid.base, grid.exponent), units).first;
  }
  units_ = &known->second;
  return Numbers(std::move(multiples));
}

Numbers SeriesReader::read_other(const RawColumn& raw) {
  Column column = read_column(raw);
  const Scale& scale = column.scale;
  if (!other_units_ || other_units_->first.unit != scale.unit ||
      other_units_->first.origin != scale.origin) {
    other_units_.emplace(scale, Units(scale));
  }
  units_ = &other_units_->second;
  return std::move(column.values);
}

Numbers SeriesReader::read(std::size_t series) {
  const auto whole = [&]<class Signed>(Signed) {
    using Unsigned = std::make_unsigned_t<Signed>;
    if (cube_.element == Element::signed_integer) {
      return read_other({gather<Signed, std::int64_t>(series), cube_.tick});
    }
    return read_other({gather<Unsigned, std::uint64_t>(series), cube_.tick});
  };
  if (cube_.element == Element::cell) return read_other({gather<Cell, Cell>(series), cube_.tick});
  const bool is_floating = cube_.element == Element::floating;
  switch (cube_.width) {
    case 1:
      return whole(std::int8_t{});
    case 2:
      return is_floating ? read_floating(gather<Half, double>(series)) : whole(std::int16_t{});
    case 4:
      return is_floating ? read_floating(gather<float, float>(series)) : whole(std::int32_t{});
    case 8:
      return is_floating ? read_floating(gather<double, double>(series)) : whole(std::int64_t{});
    default:
      throw std::invalid_argument("a value must have 1, 2, 4 or 8 bytes");
  }
}

}  // namespace leadline::trends
