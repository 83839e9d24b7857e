#pragma once

#include <cstddef>
#include <cstdint>

#include "support/random.hpp"

namespace leadline::lad {

// A random number in [-1/2, 1/2) for each row. Ties are broken as if an infinitesimal multiple of
// it were added to the response, and what is optimal then is optimal without it.
struct Noise {
  std::uint64_t seed = 0;

  double operator[](std::size_t row) const { return Random(seed << 32 | row).uniform() - 0.5; }
};

}  // namespace leadline::lad
