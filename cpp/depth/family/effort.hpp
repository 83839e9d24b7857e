// Work that is known in advance: refused if it is hopeless, and else shared among threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string>

#include "support/job.hpp"

namespace leadline {

// C(n, k), rounded.
inline double subsets_among(std::size_t n, std::size_t k) {
  double count = n < k ? 0 : 1;
  for (std::size_t i = 0; i < k && i < n; ++i) {
    count *= static_cast<double>(n - i) / static_cast<double>(i + 1);
  }
  return count;
}

// Throws if the work would take one thread more than about two days.
inline void require_feasible(double nanoseconds, const std::string& advice) {
  if (nanoseconds > 2e14) throw std::length_error("the exact depth would take days; " + advice);
}

// The grain for parallel_for, from the rough cost of an item.
inline std::size_t grain_for(double nanoseconds) {
  return static_cast<std::size_t>(std::clamp(1e6 / (nanoseconds + 1), 1.0, 1e6));
}

}  // namespace leadline
