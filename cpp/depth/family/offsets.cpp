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
  if (reach > 0) exponent_ = std::isfinite(reach) ? std::ilogb(reach) : 1024;
}

std::vector<double> Ruler::offsets(const Ratios& values) const {
  const double origin = nearest_double(origin_);
  const double factor = std::ldexp(1.0, -exponent_);
  const bool is_plain = Rational::of(origin) == origin_ && std::isnormal(factor);
  std::vector<double> offsets(values.size());
  interruptible_for(values.size(), [&](std::size_t i) {
    offsets[i] = (values[i].numerator.rounded - origin) * factor;
    if (is_plain && values[i].is_double() && std::isfinite(offsets[i])) return;
    checkpoint();
    const Rational offset = values.exact(i) - origin_;
    offsets[i] = nearest_double(offset.numerator(), offset.denominator(), -exponent_);
  });
  return offsets;
}

}  // namespace leadline
