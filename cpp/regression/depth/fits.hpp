// Regression depth and the fits that it defines, in the user's units. A table holds the predictors,
// and then the responses. Fits require a predictor, and that the predictors span their space.
#pragma once

#include <cstddef>
#include <vector>

#include "regression/depth/observations.hpp"

namespace leadline {

// The depth of each flat, as a count. `coefficients` has for each response a column of intercepts
// and then one of slopes for each predictor. A float is read as it would be against the response.
std::vector<Index> regression_counts(const Table& table, std::size_t predictors,
                                     const std::vector<RawColumn>& coefficients);

struct DepthFit {
  Flat flat;  // each fit has the same support
  Index count;
  Index bound;       // of a deepest fit: no flat is deeper than this
  bool is_balanced;  // of a catline: whether it is central in both of its sets
};

// With q responses the catline is a centre transversal (Bern and Eppstein 2002): each halfspace
// that holds it has 1 / (q + 1) of both sets, which gives a depth of n / (2q + 1).
DepthFit catline(const Table& table);

enum class DeepestMethod { automatic, exact, search };

// The most rows for which a deepest fit is searched for in full.
std::size_t exact_limit(std::size_t predictors, std::size_t responses);

// Beyond that limit it climbs on samples, and then bounds the greatest depth on all rows.
DepthFit deepest_fit(const Table& table, std::size_t predictors, DeepestMethod method);

}  // namespace leadline
