// Local simplicial depth (Agostinelli and Romanazzi 2011), as a count: the closed simplices of d +
// 1 rows that hold the query and are no larger than a limit. Flat simplices count, with volume 0.
//
// With the query as the origin, the d + 1 minors of a simplex are its barycentric coordinates
// times d! times its volume. So it holds the query if their signs agree, and their sum is its size.
// All C(n, d) minors are tabled, each with its exact sign, in an order that lets vector code try a
// run of simplices at once. Volumes too near the limit to tell are found again in integers.
// O(n^(d+1)) time and O(n^d) memory a query; for a diameter, n counts only the rows within it.
#pragma once

#include <vector>

#include "exact/column.hpp"

namespace leadline::local {

enum class Size { volume, diameter };

// The limit is positive, and in the user's units. Throws std::length_error at a query that needs
// gigabytes, or at whose pace the job would take hours.
std::vector<Count> small_simplex_counts(const Table& table, const Queries& queries, Size size,
                                        const Rational& limit);

}  // namespace leadline::local
