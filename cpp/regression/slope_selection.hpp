// Randomized slope selection (Matoušek 1991; Dillencourt, Mount and Netanyahu 1992).
//
// Expected O(n log n) time and O(n) memory for a fixed number of ranks.
// Invariant: each wanted rank lies in one slab, with the number of crossings to its left known.
// A sample of the slab says where to cut it; two cuts narrow it about √n times. A slab with O(n)
// crossings is listed.
// Ties: a rank that falls on a wall is settled at once. Of the pairs with the wanted slope, the one
// returned depends on the points alone.
#pragma once

#include <span>
#include <vector>

#include "geometry/slab.hpp"

namespace leadline {

// A crossing of each given rank, counted from 0 at the left of the slab. The ranks may come in any
// order, and must be below slab.crossings().
std::vector<Pair> select_crossings(const DualLines& lines, const Slab& slab,
                                   std::span<const Count> ranks);

// The same by the absolute value of the slope, among the crossings of the two slabs on either side
// of slope 0.
std::vector<Pair> select_by_steepness(const DualLines& lines, const Slab& falling,
                                      const Slab& rising, std::span<const Count> ranks);

}  // namespace leadline
