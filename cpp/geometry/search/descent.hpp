// A good first halfspace, which lets the exact methods discard more.
#pragma once

#include "geometry/search/state.hpp"

namespace leadline::search {

// Goes downhill on the weight inside, smoothed less at each step, and offers the record every
// direction on the way. Attempt 0 starts opposite the rows' mean; others shake the best direction.
// O(n d) time a step.
void descend(State& state, unsigned attempt);

}  // namespace leadline::search
