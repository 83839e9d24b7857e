// Columns of data, read once on the way in. Algorithms see only their stored values: an increasing
// affine image of the user's, which changes no sign of a determinant of differences.
#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "exact/grid.hpp"
#include "exact/numbers.hpp"

namespace leadline {

// One value of a column that mixes floats with exact numbers.
using Cell = std::variant<double, Rational>;

// A column as the user gave it. Floats must be finite.
struct RawColumn {
  std::variant<std::span<const double>, std::span<const float>, std::span<const std::int64_t>,
               std::span<const std::uint64_t>, std::span<const Cell>>
      values;
  Rational tick = 1;  // what the value 1 stands for: nanoseconds, say, in days
};

// The user's value is origin + unit * stored value, and unit > 0.
struct Scale {
  Rational origin = 0;
  Rational unit = 1;
  Grid grid;  // decides how float queries are read

  Rational to_user(const Rational& stored) const { return origin + unit * stored; }
  Rational to_stored(const Rational& user) const { return (user - origin) / unit; }
};

struct Column {
  Numbers values;
  Scale scale;

  std::size_t size() const { return values.size(); }
  Rational user_value(std::size_t row) const { return scale.to_user(values.exact(row)); }
  Column take(std::span<const Index> rows) const { return {values.take(rows), scale}; }
};

// Columns of one length.
using Table = std::vector<Column>;

// Points in the stored units of some table, one sequence for each of its columns.
using Queries = std::vector<Ratios>;

Column read_column(const RawColumn& raw);

// Reads each query alone, against the column's scale.
Ratios read_queries(const RawColumn& raw, const Scale& scale);

// The table's own rows.
Queries rows_as_queries(const Table& table);

}  // namespace leadline
