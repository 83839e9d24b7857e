// Outlyingness among the values of one column, in O(n + m) time after a sort.
#pragma once

#include <vector>

#include "exact/numbers.hpp"

namespace leadline::projection {

// Positions among sorted values.
struct Whiskers {
  Index lower;
  Index upper;
};

// Those of the adjusted boxplot (Hubert and Vandervieren 2008): the extreme values within
// Q1 - 1.5 e^(-4 MC) IQR and Q3 + 1.5 e^(3 MC) IQR, mirrored for a negative medcouple MC.
// Quartiles are interpolated linearly, and a value on a fence is within it.
Whiskers adjusted_whiskers(const Numbers& sorted_values);

// Each is within a relative 2^-46 of the exact value, and is 0 or infinite if that is.
std::vector<double> on_line(const Numbers& values, const Ratios& queries, bool is_adjusted);

}  // namespace leadline::projection
