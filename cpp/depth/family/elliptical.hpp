// Elliptical depth (Elmore 2005): spherical depth in the metric of an inverse scatter.
//
// A fraction-free elimination of the scatter gives integer combinations of the columns that it
// makes uncorrelated. In those the metric is diagonal, so that ties stay exact. That takes
// O((n + m) d² + d³) operations on integers of O(d) words.
#pragma once

#include <optional>
#include <vector>

#include "geometry/sites.hpp"

namespace leadline::family {

using Scatter = std::vector<std::vector<Rational>>;  // symmetric, in the user's units

// The scatter defaults to the covariance. Throws unless it is positive definite.
std::vector<double> elliptical_depths(const Sites& sites, const Queries& queries,
                                      const std::optional<Scatter>& scatter);

}  // namespace leadline::family
