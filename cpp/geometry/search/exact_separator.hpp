// The programme of separator.hpp in integers, for near ties. Pivots are free of fractions (Edmonds
// 1967), and the lexicographic rule keeps them from cycling.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "geometry/search/state.hpp"

namespace leadline::search {

// A circuit of active rows. If there is none, the record is offered a halfspace that holds no
// active row, and the result is empty. The `likely` rows are tried first.
std::vector<Index> find_circuit_exactly(State& state, const std::function<bool(Index)>& is_active,
                                        std::span<const Index> likely);

}  // namespace leadline::search
