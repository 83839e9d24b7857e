// The inner loop of the walk over a level.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/dispatch.hpp"
#include "support/index.hpp"

namespace leadline::polytopes {

// Coordinate j of site i is at [j * stride + i]. Two more columns hold each Spot's size and error.
// The stride is a multiple of kPadding, and the padding is NaN.
struct SiteColumns {
  static constexpr std::size_t kPadding = 32;

  const double* values;
  std::size_t dimension;
  std::size_t stride;
};

// Sets a bit for each site at which the form, of d + 1 terms, is positive, and writes the
// reciprocal of its value. Returns at how many sites that value exceeds slack * size + norm * error
// in magnitude. The others get no bit, and NaN.
template <Isa>
std::size_t measure_sites(SiteColumns sites, const double* form, double slack, double norm,
                          std::uint32_t* bits, double* reciprocals);

// For each of d forms, the sites at which it is least and greatest when multiplied by their
// factors.
template <Isa>
void find_extremes(SiteColumns sites, const double* forms, const double* factors, Index* extremes);

}  // namespace leadline::polytopes
