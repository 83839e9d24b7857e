// The part of a dual arrangement strictly between two walls.
//
// Invariant: two lines cross inside the slab exactly when they stand in different orders at its
// two sides, so crossings are the inversions of one permutation, and are never all stored.
// Ties: crossings on a wall belong to the wall, and to neither slab beside it.
#pragma once

#include <utility>
#include <vector>

#include "geometry/dual_lines.hpp"
#include "support/random.hpp"

namespace leadline {

class Slab {
 public:
  // All finite slopes.
  static Slab whole(const DualLines& lines);

  // Counts the crossings, in O(n log n) time.
  Slab(Order left, Order right);

  const std::vector<Index>& left() const { return *left_; }
  const std::vector<Index>& right() const { return *right_; }
  Count crossings() const { return crossings_; }

  // The parts to the left and to the right of a wall inside the slab. O(n log n).
  std::pair<Slab, Slab> split(const Wall& wall) const;

  // A stratified random sample: each crossing is expected equally often. O((n + size) log n).
  // Requires at least one crossing.
  std::vector<Pair> sample(std::size_t size, Random& random) const;

  // O(n + crossings).
  std::vector<Pair> list() const;

  // For each line in the order at the right, its position at the left.
  std::vector<Index> permutation() const;

 private:
  Slab(Order left, Order right, Count crossings)
      : left_(std::move(left)), right_(std::move(right)), crossings_(crossings) {}

  std::vector<Pair> as_crossings(std::vector<Pair> inversions) const;

  Order left_;
  Order right_;
  Count crossings_;
};

}  // namespace leadline
