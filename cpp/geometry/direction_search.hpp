// The least weight of vectors in a closed halfspace through the origin, in any dimension.
//
// The parts are in search/. A frame evens the vectors out, and a descent finds a light halfspace.
// Branch and bound then shows that none is lighter, or finds one: over circuits if the weight is
// small for the dimension, and else over boxes of directions. Floats only discard what their error
// bounds show cannot matter; ties and near ties are settled in integers.
//
// O(n d) memory. The problem is NP-hard in the dimension (Johnson and Preparata 1978): each one
// more costs about seven times as much. In three dimensions a typical search takes O(n log n).
#pragma once

#include <cmath>
#include <limits>
#include <optional>

#include "geometry/vectors.hpp"

namespace leadline {

// When a search may stop short of the least weight. By default it never does.
struct SearchLimits {
  Index floor = 0;                                    // once upper <= floor
  Index ceiling = std::numeric_limits<Index>::max();  // once lower >= ceiling
  Index tolerance = 0;                                // once upper - lower <= tolerance
  double seconds = HUGE_VAL;                          // once this time has passed
  // After the steps that take polynomial time, if it would have to rule out weights above this.
  Index hardest = std::numeric_limits<Index>::max();
  // The direction may then be left out. Threads share a long search, and race to find one.
  bool is_weight_enough = false;
};

// lower <= the least weight <= upper. The vectors v with direction · v >= 0 weigh exactly `upper`,
// and only zero vectors have direction · v = 0.
struct WeightBounds {
  Index lower = 0;
  Index upper = 0;
  Direction direction;
};

WeightBounds search_directions(const Vectors& vectors, const SearchLimits& limits = {});

// About the greatest least weight that a search can confirm in so much time, if all weights are 1.
Index hardest_within(double seconds, std::size_t dimension, std::size_t size);

inline Index least_weight(const Vectors& vectors) {
  return search_directions(vectors, {.is_weight_enough = true}).upper;
}

// A direction whose closed halfspace weighs less than `weight`, if there is one: the first found,
// not the best. Requires weight > 0.
inline std::optional<Direction> direction_below(const Vectors& vectors, Index weight) {
  WeightBounds bounds = search_directions(vectors, {.floor = weight - 1, .ceiling = weight});
  if (bounds.upper >= weight) return std::nullopt;
  return std::move(bounds.direction);
}

}  // namespace leadline
