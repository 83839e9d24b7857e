// The vector loops of the depths in this folder.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/dispatch.hpp"
#include "support/index.hpp"

namespace leadline::family {

// Kernels read and write whole vectors, so every array has room up to a multiple of kTile.
inline constexpr std::size_t kTile = 128;
inline constexpr std::size_t kMaxLanes = 8;

constexpr std::size_t padded(std::size_t size) { return (size + kTile - 1) / kTile * kTile; }

// Coordinate j of point i is at first[j * stride + i].
struct Points {
  const double* first;
  std::size_t stride;
  std::size_t dimension;
  std::size_t size;
};

// Σ metric[j] (x[j] - center[j])² for each point x.
template <Isa>
void find_squares(Points points, const double* metric, const double* center, double* squares);

// Adds weight (x - center) / √square to `sum` for each of at most kTile points whose square is in
// [least, most]. Returns whether all are. Weights are 0 past the last point.
template <Isa>
bool add_directions(Points points, const double* weights, const double* squares, double least,
                    double most, const double* center, double* sum);

// One site against a tile of others, for up to 32 queries. The values of query q start at q *
// kTile.
struct PairRow {
  bool takes_larger;  // of the two reaches, instead of their sum
  std::size_t size;   // of the tile
  std::size_t queries;
  double weight;  // of the site
  double slack;
  const double* reach;    // its squared distance from each query
  const double* weights;  // the same of the tile
  const double* slacks;
  const double* reaches;
  const double* squares;  // from the site to the tile
};

// A pair surely holds a query if its combined reach is at most its square less both slacks, and
// surely does not if it is above the square plus them. Returns a bit for each query with a pair in
// doubt. For each other query, adds the weight of its pairs to the kMaxLanes totals that it has.
template <Isa>
std::uint32_t count_pairs(const PairRow& row, double* totals);

// The vectors (x - center_x, y - center_y), whose coordinates are then scaled.
struct Spokes {
  const double* x;
  const double* y;
  std::size_t size;
  double center_x = 0;
  double center_y = 0;
  double scale_x = 1;
  double scale_y = 1;
};

inline constexpr std::uint64_t kZeroSpoke = ~std::uint64_t{0};

// Writes a word for each vector: above `shift` bits a key that grows with its slope, then its
// position, then a bit that is set if it points left or straight down. Returns false if overflow
// or underflow spoiled a key.
template <Isa>
bool find_slope_words(const Spokes& spokes, int shift, std::uint64_t* words);

// The side, 1 or -1, of each point from the hyperplane c[0] + Σ c[j + 1] x[j] = 0. It is 0 where
// the value is within e[0] + Σ e[j + 1] |x[j]|. Lists those in `unsure`, and returns their number.
template <Isa>
std::size_t find_sides(Points points, const double* c, const double* e, double* sides,
                       Index* unsure);

template <Isa>
double sum_of_products(const double* a, const double* b, std::size_t size);

// Adds the weight to the total of each point on the given side.
template <Isa>
void add_on_side(const double* sides, std::size_t size, double side, Count weight, Count* totals);

}  // namespace leadline::family
