// The medcouple (Brys, Hubert and Struyf 2004): with m the median, the median of
// (a + b - 2m) / (b - a) over the pairs of values a <= m <= b. The k values equal to m score
// sign(i + j - 1 - k) among themselves.
//
// A score rises with (b - m) / (m - a), so the scores form a matrix with sorted rows and columns,
// in which those below any one lie under a staircase. Invariant: the wanted score lies between two
// staircases. A random sample of the cells between them gives the next two. After the sort, that
// takes expected O(n) time for a round, and a few rounds.
#pragma once

#include "exact/numbers.hpp"

namespace leadline {

// In increasing order.
Numbers sorted(const Numbers& values);

// The exact value, rounded. Requires at least one value, and increasing order.
double medcouple_of_sorted(const Numbers& values);

}  // namespace leadline
