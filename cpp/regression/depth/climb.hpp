// Local search for a deep flat. It proves nothing, but every count that it reports is exact.
//
// Turning a flat about the hinge of its lightest wedge moves every row toward that wedge. Each step
// turns it until the wedge holds a margin more than the best flat so far, and the margin is halved
// when steps stop paying: the relaxation method, with counts in place of distances.
#pragma once

#include <functional>

#include "regression/depth/flat_depth.hpp"

namespace leadline {

// What a search raises: the count of the lightest of some family of wedges. As for FlatDepth, any
// wedge with at most `floor` rows will do.
using Objective = std::function<Wedge(const Flat&, Index floor)>;

struct CountedFlat {
  Flat flat;
  Index count;
};

// Stops early at `goal`.
CountedFlat climb(const Observations& rows, const Objective& objective, const Flat& start,
                  Index goal);

// Moves the flat onto p + 1 nearby rows, if that loses nothing. With one response it never does,
// since the move crosses no row.
CountedFlat settle_on_rows(const Observations& rows, const Objective& objective, CountedFlat flat);

}  // namespace leadline
