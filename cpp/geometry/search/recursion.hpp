// The lightest halfspace by the classical recursion (Dyckerhoff and Mozharovskyi 2016), in
// integers: O(n^(d-1) log n) time and O(n d^2) memory.
//
// The best directions form an open cone, one of whose facets is orthogonal to some vector. So
// project along each vector in turn, down to the plane, where a line is turned about the origin.
// Taking the facet of least index at each step shows that pivots may be tried in increasing order.
// Ties: the vectors parallel to a pivot leave with it, and the lighter of their two rays counts.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/search/deadline.hpp"
#include "geometry/vectors.hpp"

namespace leadline::search {

// Exact vectors, none of them zero.
struct Bundle {
  std::size_t dimension = 0;
  std::vector<Direction> vectors;
  std::vector<Index> weights;
  std::size_t pivots = 0;  // only cones with a vertex among this many first vectors are sought

  void add(Direction vector, Index weight) {
    vectors.push_back(std::move(vector));
    weights.push_back(weight);
  }
};

// No vector lies on its boundary.
struct Halfspace {
  Count weight = 0;
  Direction direction;
};

// The lightest halfspace, if it weighs less than `ceiling`.
std::optional<Halfspace> lightest_by_recursion(const Bundle& bundle, Count ceiling,
                                               const Deadline& deadline);

// The same with no ceiling, for any vectors. Zero vectors count.
Halfspace lightest_by_recursion(const Vectors& vectors);

// About how many vectors the recursion handles in all.
double recursion_steps(std::size_t size, std::size_t dimension);

// Turns `direction` toward another, so little that only vectors orthogonal to it change side. The
// turn is as large as that allows, so as to survive rounding, but under 2^-bits in each coordinate.
Direction tilted(Direction direction, const Direction& toward, std::span<const Direction> vectors,
                 int bits = 0);

}  // namespace leadline::search
