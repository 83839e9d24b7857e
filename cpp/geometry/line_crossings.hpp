// The crossings of a dual arrangement, line by line.
#pragma once

#include <span>
#include <vector>

#include "geometry/dual_lines.hpp"
#include "support/random.hpp"

namespace leadline {

// The crossings between two orders, which are those of their Slab, grouped by line.
class LineCrossings {
 public:
  // O(n log n) time.
  LineCrossings(Order left, Order right);

  Index count(Index line) const { return counts_[line].falls + counts_[line].rises; }

  // For each of some distinct lines in turn, a stratified random sample of `quota` of its
  // crossings, or all of them if there are no more. O((n + size) log n) time.
  std::vector<Pair> sample(std::span<const Index> lines, Index quota, Random& random) const;

 private:
  // The lines that pass this one on their way down, and on their way up.
  struct Counts {
    Index falls;
    Index rises;
  };

  Order left_;
  Order right_;
  std::vector<Index> permutation_;  // as in Slab
  std::vector<Counts> counts_;
};

enum class Heading { left = -1, right = 1 };

// For each wanted line, its first crossing strictly beyond the wall, which is that of the pair
// `on_wall`. Each must have one. O(n) time for any number of lines.
std::vector<Pair> next_crossings(const DualLines& lines, const Wall& wall, Pair on_wall,
                                 Heading heading, std::span<const Index> wanted);

inline Pair crossing_of(Index a, Index b) { return a < b ? Pair{a, b} : Pair{b, a}; }

}  // namespace leadline
