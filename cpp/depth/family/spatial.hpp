// Spatial depth (Vardi and Zhang 2000; Serfling 2002): 1 less the length of the mean unit vector
// from the rows to a query.
//
// O(n d) time a query. A row too near the query for the embedding to give its direction has it
// taken from the stored values, so each unit vector is within about 2^-42.
// Ties: a row equal to the query, which is decided exactly, gives the zero vector.
#pragma once

#include <vector>

#include "geometry/sites.hpp"

namespace leadline::family {

std::vector<double> spatial_depths(const Sites& sites, const Queries& queries);

}  // namespace leadline::family
