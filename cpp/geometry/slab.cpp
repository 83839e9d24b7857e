#include "geometry/slab.hpp"

#include <algorithm>

#include "geometry/inversions.hpp"
#include "support/job.hpp"

namespace leadline {

Slab Slab::whole(const DualLines& lines) {
  const Wall infinity = lines.wall_at_infinity();
  return {infinity.after, infinity.before, pairs_among(lines.size()) - infinity.crossings};
}

Slab::Slab(Order left, Order right)
    : left_(std::move(left)),
      right_(std::move(right)),
      crossings_(count_inversions(permutation())) {}

std::pair<Slab, Slab> Slab::split(const Wall& wall) const {
  const Slab lower(left_, wall.before);
  return {lower, Slab(wall.after, right_, crossings_ - lower.crossings_ - wall.crossings)};
}

std::vector<Pair> Slab::sample(std::size_t size, Random& random) const {
  const double stratum = static_cast<double>(crossings_) / static_cast<double>(size);
  std::vector<Count> numbers(size);
  for (std::size_t i = 0; i < size; ++i) {
    const double position = (static_cast<double>(i) + random.uniform()) * stratum;
    numbers[i] = std::min(static_cast<Count>(position), crossings_ - 1);
  }
  return as_crossings(pick_inversions(permutation(), numbers));
}

std::vector<Pair> Slab::list() const {
  return as_crossings(list_inversions(permutation(), crossings_));
}

std::vector<Index> Slab::permutation() const {
  const std::vector<Index> positions = positions_in(left());
  std::vector<Index> result(positions.size());
  interruptible_for(result.size(), [&](std::size_t i) { result[i] = positions[right()[i]]; });
  return result;
}

// Of two lines that have yet to cross, the lower one has the smaller x, and so the smaller index.
std::vector<Pair> Slab::as_crossings(std::vector<Pair> inversions) const {
  for (Pair& pair : inversions) pair = {left()[pair.first], left()[pair.second]};
  return inversions;
}

}  // namespace leadline
