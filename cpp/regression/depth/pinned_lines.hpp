#pragma once

#include <vector>

#include "regression/depth/observations.hpp"

namespace leadline {

// Lines in space near the given one that go through a row and lie in two planes through that row
// and two others. A deepest line may be such a one, and alone; a search only closes in on it.
// O(n² log n) time. Requires one predictor and two responses.
std::vector<Flat> pinned_lines(const Observations& rows, const Flat& line);

}  // namespace leadline
