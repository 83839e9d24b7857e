// All hyperplanes that can bound the points with at least k rows in every closed halfspace.
//
// They are the facets of the k-set polytope, the convex hull of the sums of k rows (Edelsbrunner,
// Valtr and Welzl 1997): those through d rows that have between k - d + 1 and k - 1 rows outside.
// Gift wrapping finds them all, in O(n d²) time each, since a polytope's facets are connected.
// Those with exactly k - 1 outside are not, which is why a walk over them alone can miss some.
// Invariant: a facet is named by its rows and the set outside. Floats propose its neighbours, and
// error bounds then confirm each one's set, so a walk that ends is a proof.
// Ties: the walk gives up at the first sign that floats leave in doubt.
#pragma once

#include <optional>
#include <vector>

#include "geometry/polytopes/plane.hpp"

namespace leadline::polytopes {

// About how many facets the walk would visit: infinite if they would not fit in its memory.
double level_size(const Chart& chart, Index count);

// Planes with fewer than `count` rows outside, which together bound the region of that count.
std::optional<std::vector<Plane>> walk_level(const Chart& chart, Index count);

// For rows with ties: such planes, but perhaps not all. They are proposed by a walk among rows that
// have been shaken apart, and checked against the true ones.
std::vector<Plane> propose_level(const Chart& chart, Index count);

}  // namespace leadline::polytopes
