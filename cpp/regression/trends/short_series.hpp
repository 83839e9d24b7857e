// Order statistics of a short series, from a list of all its slopes: O(n²) time and memory, but in
// vector code and in buffers that serve one series after another.
//
// Invariant: keys (see kernels.hpp) more than one float apart are in the order of their values. So
// the keys find each rank, and only those beside it need exact predicates: usually none.
// Ties: any pair with the wanted slope may be returned.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "regression/kendall.hpp"
#include "regression/repeated_median.hpp"
#include "regression/theil_sen.hpp"
#include "regression/trends/kernels.hpp"

namespace leadline::trends {

// Points must come by rising x, with two distinct ones.
class ShortSeries {
 public:
  // Each returns nothing if the series is too long to gain by listing, or its numbers do not allow
  // it.
  std::optional<SenPairs> sen_pairs(const Plane& points, std::optional<double> normal_quantile);
  std::optional<RepeatedPairs> repeated_median_pairs(const Plane& points);
  std::optional<Concordance> concordance(const Plane& points);

  // The two middle points by y - slope x, for the mean slope of some pairs. This takes any series.
  Pair middle_points(const Plane& points, std::span<const Pair> pairs);

 private:
  std::optional<Ring> as_ring(const Plane& points, std::size_t most_rows);
  Keys room_for_keys(std::size_t size);

  // The positions of the items of two ranks, which are equal or consecutive, in either order. Each
  // key may be off by half the `slack`, besides its rounding.
  template <class Difference>
  Pair select(Keys keys, Count lower, Count upper, double slack, const Difference& difference);

  std::vector<double> x_;
  std::vector<double> y_;
  std::vector<float> key_store_;
  float* keys_ = nullptr;  // its aligned part
  std::vector<Index> positions_;
  std::vector<Index> partners_;
  std::vector<Index> pending_;
  std::vector<MiddlePairs> known_;
  std::vector<Bounded> known_values_;
};

}  // namespace leadline::trends
