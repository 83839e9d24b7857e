// An array of series in the user's own memory, and the reading of one series at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "exact/column.hpp"

namespace leadline::trends {

// The entries of an array: of any alignment, and with a stride in bytes for each axis.
struct Strided {
  const void* data = nullptr;
  std::vector<std::ptrdiff_t> strides;
};

enum class Element { floating, signed_integer, unsigned_integer, cell };

// The last axis runs along each series, and the series are numbered in C order. NaN is a gap, and
// no value outside a gap may be infinite.
struct Cube {
  std::vector<std::size_t> shape;
  Strided values;
  Strided gaps;  // a bool for each value, if any
  Element element = Element::floating;
  std::size_t width = sizeof(double);  // of a value: 1, 2, 4 or 8 bytes, unless it is a Cell
  bool is_swapped = false;             // its bytes are in the opposite order to this machine's
  Rational tick = 1;                   // as in RawColumn

  std::size_t series_count() const;
};

// A Scale for staged formulas: the user's value is unit * (stored value + offset).
class Units {
 public:
  explicit Units(const Scale& scale);

  Ratio unit() const { return ratios_[0]; }
  Ratio offset() const { return ratios_[1]; }
  bool has_offset() const { return has_offset_; }

 private:
  Ratios ratios_;
  bool has_offset_;
};

// Serves one thread.
class SeriesReader {
 public:
  // Only the given steps of each series are read, in their order.
  SeriesReader(const Cube& cube, std::span<const Index> steps) : cube_(cube), steps_(steps) {}

  // The stored values of a series, read as a column of its own without its gaps.
  Numbers read(std::size_t series);

  // Of the series last read: the positions in `steps` that have a value, and its units.
  std::span<const Index> kept() const { return kept_; }
  const Units& units() const { return *units_; }

 private:
  template <class Stored, class Value>
  std::span<const Value> gather(std::size_t series);

  template <class Value>
  Numbers read_floating(std::span<const Value> values);
  Numbers read_other(const RawColumn& raw);

  const Cube& cube_;
  std::span<const Index> steps_;
  std::vector<Index> kept_;
  std::tuple<std::vector<float>, std::vector<double>, std::vector<std::int64_t>,
             std::vector<std::uint64_t>, std::vector<Cell>>
      buffers_;

  // Making Units costs more than a short series does, and few of them occur.
  const Units* units_ = nullptr;
  std::map<std::pair<int, int>, Units> units_by_grid_;
  std::optional<std::pair<Scale, Units>> other_units_;
};

}  // namespace leadline::trends
