// Depths that count the pairs of rows whose ball or lens holds a query.
//
// With r and s the squared distances from the query to two rows, and D that between them, the ball
// on their segment holds it if r + s <= D (Elmore, Hettmansperger and Xuan 2006), and their lens
// if max(r, s) <= D (Liu and Modarres 2011). D is shared by a block of queries, so a query takes
// O(n²) time nearly whatever the dimension, and a thread O(n) memory. For balls in the plane see
// discs.hpp.
//
// Invariant: floats decide only outside their error bound, which is 0 on small whole numbers.
// Ties: balls and lenses are closed.
#pragma once

#include <vector>

#include "depth/family/embedding.hpp"

namespace leadline::family {

enum class PairRegion { ball, lens };

// Requires two rows.
std::vector<double> pair_depths(const Sites& sites, const Queries& queries, const Metric& metric,
                                PairRegion region);

}  // namespace leadline::family
