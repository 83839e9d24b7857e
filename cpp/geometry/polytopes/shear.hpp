// Rows that nearly lie in a flat would leave every sign to exact arithmetic. Subtracting multiples
// of earlier columns from later ones, exactly, leaves values that floats can tell apart.
#pragma once

#include <vector>

#include "exact/column.hpp"

namespace leadline::polytopes {

// Column `to` loses `factor` times column `from`. They count from 1, and column 0 is all ones.
struct Shear {
  std::size_t to;
  std::size_t from;
  double factor;
};

// If a column is nearly an affine function of earlier ones, by least squares with these weights,
// makes the columns about orthogonal. Returns the steps that it took.
std::vector<Shear> straighten(Table& table, const std::vector<double>& weights);

}  // namespace leadline::polytopes
