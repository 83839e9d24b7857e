// Spherical depth in the plane, in O(n) time a query.
//
// A pair's disc misses the query if the vectors to it make an acute angle. So each vector is sorted
// together with its quarter turn, and its partners are the vectors strictly right of that turn.
// Ties: a right angle is not acute.
#pragma once

#include <optional>
#include <vector>

#include "depth/family/embedding.hpp"

namespace leadline::family {

// The pairs of rows whose disc holds each query. Nothing if the rows are so narrow in this metric
// that floats cannot tell their directions apart.
std::optional<std::vector<Count>> disc_counts(const Sites& sites, const Queries& queries,
                                              const Metric& metric);

}  // namespace leadline::family
