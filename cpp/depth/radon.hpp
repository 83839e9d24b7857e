// A deep point by iterated Radon points (Clarkson, Eppstein, Miller, Sturtivant and Teng 1996).
//
// Any d + 2 points split into two sets whose hulls meet, at a Radon point, so a halfspace that
// holds it holds two of them. Each level draws its points as the Radon points of random groups from
// the level below. A halfspace with a share p of one level then has at most about (d + 2)² p² / 2
// of the next: shares below 1 / (d + 2)² die out, doubly exponentially. O(d⁴ log(d log n)) time.
//
// The levels are computed in floats. The result is the same convex combination of the rows taken
// exactly, so that it lies in their hull, and its depth is certified by the direction search.
#pragma once

#include <cstdint>
#include <vector>

#include "exact/column.hpp"

namespace leadline {

struct DeepPoint {
  std::vector<Rational> point;  // in the user's units
  Index lower = 0;              // bounds on its halfspace count
  Index upper = 0;
};

// Draws again, a few times at most, until the count is certainly at least n / (d + 2)².
DeepPoint approximate_centerpoint(const Table& table, std::uint64_t seed);

}  // namespace leadline
