// Subsets of rows, in turn or at random.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "support/index.hpp"
#include "support/random.hpp"

namespace leadline::family {

struct Sampling {
  Count size;
  std::uint64_t seed;

  // Distinct indices below `bound`. They depend on the seed and the draw's number alone.
  void draw(Count number, std::size_t bound, std::span<Index> subset) const {
    Random random(Random(seed + number).next());
    for (auto next = subset.begin(); next != subset.end();) {
      *next = random.below(bound);
      if (std::find(subset.begin(), next, *next) == next) ++next;
    }
  }
};

// Fills the subset after its first `fixed` >= 1 indices in every increasing way, below `bound`.
template <class Visit>
void for_each_completion(std::span<Index> subset, std::size_t fixed, std::size_t bound,
                         const Visit& visit) {
  if (fixed == subset.size()) return visit();
  for (Index next = subset[fixed - 1] + 1; next + (subset.size() - fixed) <= bound; ++next) {
    subset[fixed] = next;
    for_each_completion(subset, fixed + 1, bound, visit);
  }
}

}  // namespace leadline::family
