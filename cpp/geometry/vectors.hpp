// Weighted vectors about the origin: the input of the direction search.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "exact/linear_algebra.hpp"

namespace leadline {

// A vector whose length does not matter.
using Direction = IntegerVector;

bool is_zero(const Direction& direction);
int bit_width(const Direction& direction);  // of its largest coordinate

// Any vector may be zero, or parallel to others, and all may lie in a subspace.
struct Vectors {
  static constexpr double kAccuracy = 0x1p-48;

  std::size_t dimension = 0;
  std::vector<Index> weights;  // their sum is at most kMaxRows
  // Coordinate j of vector i is at [j * size() + i]. It is within a relative kAccuracy plus 2^-1074
  // of the true one, or else is not finite.
  std::vector<double> rounded;
  // Any positive multiple of vector i. It is asked for few of them, unless floats fail.
  std::function<Direction(Index)> exact;

  std::size_t size() const { return weights.size(); }
};

// The vectors from `center`, in stored units, to the rows. They borrow the table.
Vectors vectors_from(std::span<const Rational> center, const Table& table,
                     std::span<const Index> weights);

// These keep their own copy.
Vectors vectors_of(std::size_t dimension, std::vector<Direction> directions,
                   std::vector<Index> weights);

// Writes the direction, scaled by a power of two so that its largest coordinate is in [1/2, 1].
void round_direction(const Direction& direction, double* first, std::size_t stride = 1);

}  // namespace leadline
