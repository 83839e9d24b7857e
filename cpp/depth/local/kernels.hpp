// The vector loop of local simplicial depth.
#pragma once

#include <cstddef>

#include "support/dispatch.hpp"

namespace leadline::local {

// Values in a row, each to be multiplied by the sign.
struct SignedRun {
  const double* values;
  double sign;
};

// A kernel reads whole vectors, so each run needs this much room past its end.
inline constexpr std::size_t kPadding = 8;

struct SumCounts {
  std::size_t under_low;
  std::size_t up_to_high;
};

// Among the positions in [0, size) at which no run is negative, counts those by the sum of runs.
template <Isa>
SumCounts count_sums(const SignedRun* runs, std::size_t run_count, std::size_t size, double low,
                     double high);

}  // namespace leadline::local
