// Sorting and selection of machine numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace leadline {

// Sorts in O(n) time, with n words of extra memory.
void radix_sort(std::span<std::uint64_t> words);

// The value of the given rank, from 0, in expected O(n) time. No value may be NaN.
double nth_smallest(std::span<const double> values, std::size_t rank);

}  // namespace leadline
