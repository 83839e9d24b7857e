// A point with at least ⌈n / (d + 1)⌉ rows in every closed halfspace that holds it, for d ≤ 2.
//
// In the plane, the first candidate is where the vertical median meets the ham-sandwich cut of the
// two halves, which is deep enough on all but lopsided data. From there on, a polygon holds all
// centerpoints. If its centroid is too shallow, the halfplane that shows so is moved inward and
// turned until two rows hold it, and cuts off 4/9 of the polygon or more. Each round takes expected
// O(n) time. All cuts pass through two rows, so the number of rounds is bounded by the width of the
// coordinates in bits, whatever n is.
// Ties: the point depends on the values alone, not on the order of the rows.
#pragma once

#include <vector>

#include "exact/column.hpp"

namespace leadline {

struct Centerpoint {
  std::vector<Rational> point;  // in the user's units
  Index count;                  // its halfspace count
};

// Of a table with one or two columns. One column gives its median.
Centerpoint centerpoint(const Table& table);

}  // namespace leadline
