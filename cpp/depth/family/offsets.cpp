#include "depth/family/offsets.hpp"

#include <algorithm>
#include <cmath>

#include "support/job.hpp"
#include "support/sorting.hpp"

namespace leadline {

Ruler::Ruler(const Column& column) : scale_(column.scale) {
  const std::span<const double> values = column.values.rounded();
  const double median = nth_smallest(values, values.size() / 2);
  const auto middle = static_cast<std::size_t>(std::ranges::find(values, median) - values.begin());
  origin_ = column.values.exact(middle);
  double reach = 0;
  interruptible_for(values.size(), [&](std::size_t i) {
    reach = std::max(reach, std::abs(column.values.difference(i, middle)));
  });
  is_constant_ = reach == 0;
  if (reach > 0) exponent_ = std::isfinite(reach) ? std::ilogb(reach) : 1024;
}

std::vector<double> Ruler::offsets(const Ratios& values, int exponent) const {
  const double origin = nearest_double(origin_);
  const bool is_plain = Rational::of(origin) == origin_;
  std::vector<double> offsets(values.size());
  interruptible_for(values.size(), [&](std::size_t i) {
    offsets[i] = std::ldexp(values[i].numerator.rounded - origin, -exponent);
    if (is_plain && values[i].is_double() && std::isfinite(offsets[i])) return;
    checkpoint();
    const Rational offset = values.exact(i) - origin_;
    offsets[i] = nearest_double(offset.numerator(), offset.denominator(), -exponent);
  });
  return offsets;
}

void fill_offsets(const Numbers& column, Ratio center, double* offsets) {
  const std::span<const double> values = column.rounded();
  if (center.is_double() && !column.is_wide()) {
    std::ranges::transform(values, offsets,
                           [z = center.numerator.rounded](double x) { return x - z; });
    return;
  }
  interruptible_for(values.size(), [&](std::size_t i) {
    const auto offset = [&](auto as) { return center.offset_of(column[i], as); };
    const double scaled = estimate(offset, kOffsetAccuracy / 2);
    offsets[i] = std::isnormal(scaled) ? scaled / center.denominator.rounded : scaled;
  });
}

bool is_at(const Table& table, std::size_t row, const Queries& queries, std::size_t query) {
  for (std::size_t j = 0; j < table.size(); ++j) {
    if (queries[j][query].offset_of(table[j].values[row]) != 0) return false;
  }
  return true;
}

std::vector<Rational> exact_point(const Queries& queries, std::size_t query) {
  std::vector<Rational> point;
  for (const Ratios& column : queries) point.push_back(column.exact(query));
  return point;
}

bool is_whole(const Queries& queries, std::size_t query) {
  return std::ranges::all_of(queries, [&](const Ratios& column) {
    const Ratio value = column[query];
    return value.is_double() && value.numerator.rounded == std::trunc(value.numerator.rounded);
  });
}

}  // namespace leadline
