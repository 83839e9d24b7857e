// The vector loops for short series.
//
// A *key* is a float that stands for an exact value. That of a slope is its quotient in doubles,
// rounded again; it is finite, and 0 only for the slope 0. An infinite key stands for no value: a
// pair with equal x, or padding. Every array here has kKeyBlock entries of room past its end.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/dispatch.hpp"
#include "support/index.hpp"

namespace leadline::trends {

inline constexpr std::size_t kKeyBlock = 16;
inline constexpr std::size_t kFewKeys = 2 * kKeyBlock;

constexpr std::size_t padded(std::size_t size) {
  return (size + kKeyBlock - 1) / kKeyBlock * kKeyBlock;
}

// Points by rising x, written twice in a row. No difference overflows.
struct Ring {
  const double* x;
  const double* y;
  std::size_t size;
};

struct KeyRange {
  float low;
  float high;
};

struct KeyCounts {
  Index below;    // the range
  Index through;  // its high end
};

struct CountedRange {
  KeyRange range;
  KeyCounts counts;
};

struct Keys {
  const float* values;
  std::size_t size;        // a multiple of kKeyBlock
  CountedRange hint = {};  // unless empty, it holds each rank that will be selected
};

// The key of every pair: at position (lag - 1) n + i, that of i and i + lag around the ring.
template <Isa>
void list_pairs(Ring ring, float* keys);

// The key of i and j at position i padded(n) + j.
template <Isa>
void list_rows(Ring ring, float* keys);

// Points in any order, each paired with the next few: point i has the positions from starts[i] to
// starts[i + 1]. That is a multiple of kKeyBlock, or else all later points. Past the end, x is
// infinite.
struct Band {
  const double* x;
  const double* y;
  const Index* starts;
  std::size_t size;
};

// Returns the number of those pairs whose second point has the smaller x.
template <Isa>
Index list_band(Band band, float* keys);

struct Selection {
  KeyRange found;
  CountedRange listed = {};  // at most kFewKeys around the rank; none, if it lies among many ties
};

// Finds the keys of the given rank and, if `with_next`, the one after it. They must be finite.
// Each pass only counts keys, and five or so suffice: the pivots are interpolated.
template <Isa>
Selection select_keys(const Keys& keys, Index rank, bool with_next, Index* listed_positions);

// Also writes the positions of the keys in the range, unless `positions` is null.
template <Isa>
KeyCounts find_keys(const Keys& keys, KeyRange range, Index* positions);

struct PairSums {
  double statistic;  // Kendall's
  double tied_pairs;
  double tied_triples;  // both in y
};

template <Isa>
PairSums compare_pairs(Ring ring);

}  // namespace leadline::trends
