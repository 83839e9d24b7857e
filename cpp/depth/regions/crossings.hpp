// How many rows stay under a point while the direction turns through an arc.
#pragma once

#include <optional>
#include <span>
#include <utility>

#include "depth/regions/kernels.hpp"

namespace leadline::regions {

// A factor for the second heights that makes them about as large as the first: 2^-500 to 2^500.
double balance(std::span<const double> first, std::span<const double> second);

// Returns nothing if at least `needed` rows are sure to be on or under the point throughout the
// arc. Otherwise it returns the positions of a row that rises past the point and of one that then
// sinks past it, where about the fewest are left. Rounding errors count against the point, but a
// row on or under the level at both ends always counts. Requires `needed` such rows at each end.
// Heights are estimates (see staged.hpp) over the level, and those of the point are not negative.
std::optional<std::pair<Index, Index>> find_shortfall(const Buffer<double>& starts,
                                                      const Buffer<double>& ends,
                                                      PointHeights point, Index needed,
                                                      BufferPool& pool);

}  // namespace leadline::regions
