// Branch and bound over the rows that a halfspace holds, for shallow points: at worst (d + 1)^k
// linear programmes for a weight of k, so polynomial in d.
//
// Every halfspace holds a row of each circuit (separator.hpp), so disjoint circuits give a lower
// bound. Where that is too low, each row of one circuit is in turn put inside, with those before it
// kept outside. Rows that are kept outside may be shared between circuits.
#pragma once

#include <cstddef>

#include "geometry/search/state.hpp"

namespace leadline::search {

// Raises the record's lower bound to the weight of some disjoint circuits.
void pack_circuits(State& state);

// Whether it has shown that no halfspace is lighter than the record's goal. It gives up after so
// many pivots.
bool search_circuits(State& state, double most_pivots);

}  // namespace leadline::search
