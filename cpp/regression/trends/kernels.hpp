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

constexpr std::size_t padded(std::size_t size) {
  return (size + kKeyBlock - 1) / kKeyBlock * kKeyBlock;
}

// Points by rising x, written twice in a row. No difference overflows.
struct Ring {
  const double* x;
  const double* y;
  std::size_t size;
};

// Their number is a multiple of kKeyBlock.
struct Keys {
  const float* values;
  std::size_t size;
};

// The key of every pair: at position (lag - 1) n + i, that of i and i + lag around the ring.
template <Isa>
void list_pairs(Ring ring, float* keys);

// The key of i and j at position i padded(n) + j.
template <Isa>
void list_rows(Ring ring, float* keys);

struct KeyRange {
  float low;
  float high;
};

struct KeyCounts {
  Index below;    // the range
  Index through;  // its high end
};

// The keys of the given rank and, if `with_next`, the one after it. They must be finite.
// Each pass only counts keys, and five or so suffice: the pivots are interpolated.
template <Isa>
KeyRange select_keys(Keys keys, Index rank, bool with_next);

// Also writes the positions of the keys in the range, unless `positions` is null.
template <Isa>
KeyCounts find_keys(Keys keys, KeyRange range, Index* positions);

struct PairSums {
  double statistic;  // Kendall's
  double tied_pairs;
  double tied_triples;  // both in y
};

template <Isa>
PairSums compare_pairs(Ring ring);

}  // namespace leadline::trends
