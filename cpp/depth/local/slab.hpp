// Slab depth (Agostinelli and Romanazzi 2011), as a count: the fewest rows with
// 0 <= u·(row - query) <= width, over unit vectors u. For one or two columns.
//
// In the plane a row is in the slab for one or two closed arcs of u, so the least count is found
// between the ends of arcs. Ends are sorted by their rounded angles, in O(n) time a query. Where
// some are too close to tell apart and a new least count might hide among them, they are ordered
// exactly, square roots and all. Ties: equal ends are passed together.
#pragma once

#include <vector>

#include "exact/column.hpp"

namespace leadline::local {

// The width is positive, and in the user's units.
std::vector<Index> slab_counts(const Table& table, const Queries& queries, const Rational& width);

}  // namespace leadline::local
