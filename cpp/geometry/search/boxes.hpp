// Branch and bound over boxes of directions, on the faces of the cube [-1, 1]^d.
//
// Throughout a box, a row is surely inside the halfspace, surely outside, or undecided. The rows
// inside give a lower bound, the centre of the box an upper one, and its halves inherit only the
// undecided rows. O(n d) memory.
//
// Invariant: the directions of least weight form open cones, and every vertex (extreme ray) of one
// lies in a box that is still open, unless the record is as light. The d - 1 rows that define a
// vertex are undecided in its box, so a box with fewer is dropped. One whose undecided rows no
// longer dwindle goes to the exact solver of leaf.hpp.
#pragma once

#include "geometry/search/state.hpp"

namespace leadline::search {

// On return, no halfspace is lighter than the record's goal. Requires two dimensions.
void search_boxes(State& state, int threads);

}  // namespace leadline::search
