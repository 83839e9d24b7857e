// Floats for statistics that round, taken so that neither a column's size nor its distance from
// zero costs accuracy.
#pragma once

#include <vector>

#include "exact/column.hpp"

namespace leadline {

// Measures from a column's median, in a unit that puts all of its rows within (-2, 2).
class Ruler {
 public:
  explicit Ruler(const Column& column);

  // In the user's units.
  Rational origin() const { return scale_.to_user(origin_); }
  Rational unit() const { return scale_.unit * Rational::power(2, exponent_); }

  // Each is within a relative 2^-52 of the true offset, unless that is beyond the range of doubles.
  std::vector<double> offsets(const Ratios& values) const;

 private:
  Scale scale_;
  Rational origin_;
  int exponent_ = 0;
};

}  // namespace leadline
