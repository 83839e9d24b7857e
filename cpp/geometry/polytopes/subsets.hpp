// Every hyperplane through d sites, in O(C(n, d) n d) time. With few sites for the dimension, most
// vertices of a region are tied with many of them, which makes a search from each the slower way.
// So do sites whose integers are very long.
#pragma once

#include <vector>

#include "geometry/polytopes/plane.hpp"

namespace leadline::polytopes {

bool has_few_subsets(const Chart& chart);

// At index w, the planes with a weight of w strictly outside, for each w below `count`. Ties: a
// plane through more than d sites appears once.
std::vector<std::vector<Plane>> planes_by_weight(const Chart& chart, Index count);

}  // namespace leadline::polytopes
