// Band depth and modified band depth (López-Pintado and Romo 2009), for bands of two curves.
//
// A table of curves has a row for each curve and a column for each time. Bands are closed: a pair
// misses the query only where both lie strictly on one side of it. No queries stand for the rows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exact/column.hpp"

namespace leadline::curves {

// The pairs of rows whose band holds the query throughout.
//
// Each row becomes the set of times at which it is above the query, and the set at which it is
// below. Two rows that never touch the query hold it only if their sets are swapped, so a sort
// finds those pairs, in O(n t) time and O(n log n) comparisons for each query. Each distinct pair
// of sets that does touch it is tried against all the others.
std::vector<Count> band_counts(const Table& table, const Queries* queries);

// The sum, with a weight for each column, of the pairs whose band holds the query there. It takes
// a sort of each column.
std::vector<double> modified_band_counts(const Table& table, const Queries* queries,
                                         std::span<const double> weights);

// For each row, whether it is somewhere strictly outside the envelope of the members, widened on
// each side by `factor` times its width. Requires a member.
std::vector<std::uint8_t> leave_fence(const Table& table, std::span<const Index> members,
                                      double factor);

}  // namespace leadline::curves
