// Follows one level through an arc, from each row on it to the next: O(m) time a step for m rows,
// which beats splitting once they are few. Ties: all rows on the level are passed at once.
#pragma once

#include <vector>

#include "depth/regions/arc.hpp"

namespace leadline::regions {

inline constexpr std::size_t kRowsToWalk = 16;

// The halfplanes of the level, strictly inside the arc, that their neighbours do not imply.
// Requires an arc of at most kRowsToWalk rows.
std::vector<Edge> walk_level(const Plane& points, const Arc& arc, Index count);

}  // namespace leadline::regions
