// Majority depth (Liu and Singh 1993): the share of the hyperplanes through d affinely independent
// rows that have a query in a closed side with at least half of the rows.
//
// Each hyperplane is found once, and meets all sites and queries in a vector kernel: O(n^d (n + m))
// time, and O(n + m) memory a thread. Integers settle what floats leave in doubt.
// Ties: rows and queries on a hyperplane are in both of its sides.
#pragma once

#include <optional>
#include <vector>

#include "depth/family/subsets.hpp"
#include "geometry/sites.hpp"

namespace leadline::family {

struct MajorityCounts {
  Count hyperplanes = 0;      // the sets of d rows, of all or of a sample, that span one
  std::vector<Count> misses;  // for each query, those that do not count
};

// Requires d rows.
MajorityCounts majority_counts(const Sites& sites, const Queries& queries,
                               std::optional<Sampling> sampling);

}  // namespace leadline::family
