// Halfspace depth in any dimension, one query at a time.
#pragma once

#include <vector>

#include "geometry/direction_search.hpp"
#include "geometry/sites.hpp"

namespace leadline {

std::vector<Index> counts_by_search(const Sites& sites, const Queries& queries);
std::vector<Index> counts_by_recursion(const Sites& sites, const Queries& queries);

}  // namespace leadline
