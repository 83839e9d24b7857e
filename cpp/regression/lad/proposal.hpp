// A guess at the optimal vertex, in doubles and a few passes over the rows.
//
// Portnoy and Koenker (1997): fit a sample of (q n)^(2/3) rows, for q coefficients. Rows far from
// that fit will keep their sides, so their losses merge into one linear term. Solve for the rest,
// check the sides, and repeat with the rows that were on the wrong one.
//
// A few rows with outlying predictors can decide the fit, and a uniform sample misses them. Then
// rows are drawn by their leverage instead (Lewis weights).
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "exact/column.hpp"
#include "regression/lad/kernels.hpp"

namespace leadline::lad {

// The rows of a basis, unless doubles cannot cope. `spanning` are affinely independent rows, one
// for each coefficient.
std::optional<std::vector<Index>> propose_basis(std::span<const Column> predictors,
                                                Response response, double quantile,
                                                const std::vector<Index>& spanning);

}  // namespace leadline::lad
