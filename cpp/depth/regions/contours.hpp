// All depth regions of the plane in O(n²) time, from one topological sweep of the dual (Miller,
// Ramaswami, Rousseeuw, Sellarès, Souvaine, Streinu and Struyf 2003).
//
// A vertex is a line through s rows, with b rows below it. It can bound from below only regions
// b + 1 to b + s - 1, and likewise from above.
// Invariant: the sweep meets the vertices of one level by rising slope, so each region's bounds
// from below, and from above, form a stack. Only those stacks are kept, not all the vertices.
// Ties: collinear rows are one vertex. Vertical lines are none, so they start each outline.
#pragma once

#include <vector>

#include "depth/regions/regions.hpp"

namespace leadline::regions {

// Regions 1, 2, ..., up to the deepest.
std::vector<Region> all_regions(const Cloud& cloud);

}  // namespace leadline::regions
