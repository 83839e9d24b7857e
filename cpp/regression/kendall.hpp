// Kendall's statistic S = Σ sign(Δx) sign(Δy), and what follows from its variance with ties: the
// Mann-Kendall test (Mann 1945; Kendall 1975) and the ranks of Sen's (1968) interval.
//
// S is the number of dual crossings to the right of slope 0, less the number to its left: O(n log
// n). Ties: a pair with equal x or equal y counts 0.
#pragma once

#include <array>
#include <cstdint>

#include "geometry/dual_lines.hpp"

namespace leadline {

// The pairs and the triples of rows that share one value.
struct Ties {
  Count pairs = 0;
  __int128_t triples = 0;

  // Of so many equal values.
  static Ties among(Count size);
};

Ties ties_in_sorted(const Numbers& values);
Ties ties_in(const Numbers& values);

struct Concordance {
  Count rows = 0;
  std::int64_t statistic = 0;
  Ties x;
  Ties y;

  Count slopes() const { return pairs_among(rows) - x.pairs; }
};

Concordance concordance_of(const DualLines& lines);

// The statistic is exact, and the others are within a few roundings.
struct KendallTest {
  std::int64_t statistic;
  double tau;  // tau-b, and 0 if y is constant
  double variance;
  double zscore;  // with the continuity correction
  double pvalue;  // two-sided
};

// Requires two distinct x.
KendallTest mann_kendall(const Concordance& counts);

// The standard deviation of S as Sen's interval takes it, which is without the terms for ties in
// both columns.
double kendall_deviation(Count rows, Ties x = {}, Ties y = {});

// The ranks, from 0, of the slopes at the ends of Sen's interval. Requires two distinct x.
std::array<Count, 2> sen_ranks(Count rows, Ties x, Ties y, double normal_quantile);

}  // namespace leadline
