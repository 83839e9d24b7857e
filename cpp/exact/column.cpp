#include "exact/column.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

#include "support/job.hpp"

namespace leadline {
namespace {

constexpr Grid kWholeNumbers{.is_typed = true};

template <std::integral T>
bool is_below(T value, std::int64_t bound) {
  return std::cmp_less(value, bound) && std::cmp_greater(value, -bound);
}

template <std::floating_point T>
Column read(std::span<const T> values) {
  std::vector<double> multiples(values.size());
  const Grid grid = read_floats(values, std::span(multiples));
  return {Numbers(std::move(multiples)), {.unit = grid.unit(), .grid = grid}};
}

template <std::integral T>
Column read(std::span<const T> values) {
  constexpr std::int64_t kExactInDouble = std::int64_t{1} << 53;
  if (std::ranges::all_of(values, [](T value) { return is_below(value, kExactInDouble); })) {
    return {Numbers(std::vector<double>(values.begin(), values.end())), {.grid = kWholeNumbers}};
  }
  // Timestamps are mostly few steps of one size from the first, which doubles can hold.
  const T least = std::ranges::min(values);
  const auto rise = [&](T value) {
    return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(least);
  };
  std::uint64_t step = 0;
  for (const T value : values) {
    if (step == 0 || rise(value) % step != 0) step = std::gcd(step, rise(value));
  }
  step = std::max<std::uint64_t>(step, 1);
  Numbers steps;
  interruptible_for(values.size(), [&](std::size_t i) {
    const std::uint64_t count = rise(values[i]) / step;
    if (is_below(count, kExactInDouble)) {
      steps.push_back(static_cast<double>(count));
    } else {
      steps.push_back(Dyadic{count, 0});
    }
  });
  return {std::move(steps), {.origin = least, .unit = step, .grid = kWholeNumbers}};
}

Column read(std::span<const Cell> cells) {
  std::vector<double> floats;
  for (const Cell& cell : cells) {
    if (const double* value = std::get_if<double>(&cell)) floats.push_back(*value);
  }
  const Grid grid = read(std::span<const double>(floats)).scale.grid;

  std::vector<Rational> values;
  Integer denominator = 1;
  for (const Cell& cell : cells) {
    checkpoint();
    const double* const value = std::get_if<double>(&cell);
    values.push_back(value ? meaning_of(grid, *value) : std::get<Rational>(cell));
    denominator = lcm(denominator, values.back().denominator());
  }
  std::vector<Dyadic> multiples;
  int width = 0;
  for (const Rational& value : values) {
    checkpoint();
    multiples.push_back({value.numerator() * (denominator / value.denominator()), 0});
    width = std::max(width, multiples.back().mantissa.bit_width());
  }
  const int shift = width > 53 ? width : 0;
  for (Dyadic& multiple : multiples) multiple.exponent = -shift;
  return {Numbers(std::move(multiples)),
          {.unit = {Integer(1) << shift, denominator}, .grid = grid}};
}

class QueryReader {
 public:
  QueryReader(const Rational& tick, const Scale& scale, Ratios& queries)
      : tick_(tick),
        scale_(scale),
        queries_(queries),
        is_on_grid_(scale.origin == 0 && scale.unit == tick * scale.grid.unit()) {}

  template <std::floating_point T>
  void operator()(T query) {
    const auto multiple = is_on_grid_ ? multiple_of(scale_.grid, query) : std::nullopt;
    if (multiple) return queries_.push_back(*multiple);
    (*this)(meaning_of(scale_.grid, query));
  }

  template <std::integral T>
  void operator()(T query) {
    if (is_below(query, 1'000'000'000'000'000)) return (*this)(static_cast<double>(query));
    (*this)(Rational(query));
  }

  void operator()(const Rational& query) { queries_.push_back(scale_.to_stored(query * tick_)); }
  void operator()(const Cell& query) { std::visit(*this, query); }

 private:
  const Rational& tick_;
  const Scale& scale_;
  Ratios& queries_;
  bool is_on_grid_;
};

}  // namespace

Column read_column(const RawColumn& raw) {
  Column column = std::visit(
      [](auto values) {
        if (values.size() > kMaxRows) {
          throw std::length_error("a column may have at most " + std::to_string(kMaxRows) +
                                  " rows");
        }
        return read(values);
      },
      raw.values);
  column.scale.origin *= raw.tick;
  column.scale.unit *= raw.tick;
  return column;
}

Ratios read_queries(const RawColumn& raw, const Scale& scale) {
  Ratios queries;
  QueryReader reader(raw.tick, scale, queries);
  std::visit(
      [&](auto values) {
        interruptible_for(values.size(), [&](std::size_t i) { reader(values[i]); });
      },
      raw.values);
  return queries;
}

Queries rows_as_queries(const Table& table) {
  Queries queries;
  for (const Column& column : table) queries.emplace_back(column.values);
  return queries;
}

}  // namespace leadline
