#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "exact/numbers.hpp"

namespace leadline::lad {

// The exact sums of the values with the label 0, and with the label 1. O(n) time.
std::array<Dyadic, 2> sums_by_label(const Numbers& values, std::span<const std::uint8_t> labels);

}  // namespace leadline::lad
