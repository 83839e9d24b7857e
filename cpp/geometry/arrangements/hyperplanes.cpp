#include "geometry/arrangements/hyperplanes.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "support/job.hpp"

namespace leadline::arrangements {
namespace {

constexpr std::size_t kRowsPerGrain = 1024;

// The median, over the rows, of how much wider the column's entry is than the row's largest.
int typical_shift(const IntegerMatrix& rows, const std::vector<int>& widths, std::size_t column) {
  std::vector<int> shifts;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i][column].sign() != 0) shifts.push_back(rows[i][column].bit_width() - widths[i]);
  }
  if (shifts.empty()) return 0;
  const auto middle = shifts.begin() + std::ssize(shifts) / 2;
  std::ranges::nth_element(shifts, middle);
  return *middle;
}

// The bit width of the largest value, once each is shifted left by `sign` times its shift.
int shifted_width(const IntegerVector& values, const std::vector<int>& shifts, int sign) {
  int width = std::numeric_limits<int>::min();
  for (std::size_t j = 0; j < values.size(); ++j) {
    if (values[j].sign() != 0) width = std::max(width, values[j].bit_width() + sign * shifts[j]);
  }
  return width;
}

void append_balanced(const IntegerVector& values, const std::vector<int>& shifts, int sign,
                     std::vector<double>& rounded) {
  const int width = shifted_width(values, shifts, sign);
  for (std::size_t j = 0; j < values.size(); ++j) {
    rounded.push_back(nearest_double(values[j], 1, sign * shifts[j] - width));
  }
}

}  // namespace

int bit_width_of(std::span<const Integer> values) {
  int width = 0;
  for (const Integer& value : values) width = std::max(width, value.bit_width());
  return width;
}

Points Points::read(std::span<const RawColumn> columns, bool is_typed) {
  Queries queries;
  for (const RawColumn& column : columns) {
    queries.push_back(read_queries(column, {.grid = {.is_typed = is_typed}}));
  }
  Points points{columns.size(), IntegerMatrix(queries.front().size())};
  parallel_for(points.size(), kRowsPerGrain, [&](std::size_t begin, std::size_t end) {
    std::vector<Rational> row(points.dimension + 1, 1);
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t j = 0; j < points.dimension; ++j) row[j] = queries[j].exact(i);
      points.rows[i] = to_integers(row);
    }
  });
  return points;
}

std::vector<Rational> Points::exact(std::size_t i) const {
  std::vector<Rational> point;
  for (std::size_t j = 0; j < dimension; ++j) point.emplace_back(rows.at(i)[j], rows[i].back());
  return point;
}

std::vector<double> Points::rounded() const {
  std::vector<double> values(size() * dimension);
  parallel_for(values.size(), kRowsPerGrain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const IntegerVector& row = rows[i / dimension];
      values[i] = nearest_double(row[i % dimension], row.back());
    }
  });
  return values;
}

Hyperplanes::Hyperplanes(std::size_t dimension, IntegerMatrix rows) : rows_(std::move(rows)) {
  std::vector<int> widths(size());
  interruptible_for(size(), [&](std::size_t i) { widths[i] = bit_width_of(rows_[i]); });
  for (std::size_t j = 0; j <= dimension; ++j) {
    checkpoint();
    shifts_.push_back(typical_shift(rows_, widths, j));
  }
  interruptible_for(size(), [&](std::size_t i) {
    append_balanced(rows_[i], shifts_, -1, rounded_);
    bit_width_ = std::max(bit_width_, widths[i]);
  });
  spare_bits_ = 53 - bit_width_ - static_cast<int>(std::bit_width(dimension));
}

Hyperplanes Hyperplanes::read(const Table& table) {
  IntegerMatrix rows(table.front().size());
  parallel_for(rows.size(), kRowsPerGrain, [&](std::size_t begin, std::size_t end) {
    std::vector<Rational> row(table.size());
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t j = 0; j < row.size(); ++j) row[j] = table[j].user_value(i);
      row.back() = -row.back();
      rows[i] = primitive(to_integers(row));
    }
  });
  return {table.size() - 1, std::move(rows)};
}

Dyadic Hyperplanes::balanced(Index row, std::size_t column) const {
  return {rows_[row][column], -shifts_[column] - shifted_width(rows_[row], shifts_, -1)};
}

Probe Hyperplanes::probe(IntegerVector homogeneous) const {
  Probe probe{std::move(homogeneous), {}};
  probe.balanced.reserve(shifts_.size());
  append_balanced(probe.exact, shifts_, 1, probe.balanced);
  probe.bit_width = bit_width_of(probe.exact);
  return probe;
}

std::vector<std::int8_t> Hyperplanes::sides(const Points& points) const {
  std::vector<std::int8_t> signs(points.size() * size());
  parallel_for(points.size(), grain(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Probe point = probe(points.rows[i]);
      for (Index row = 0; row < size(); ++row) signs[i * size() + row] = side(row, point);
    }
  });
  return signs;
}

}  // namespace leadline::arrangements
