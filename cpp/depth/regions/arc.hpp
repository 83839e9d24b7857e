// Arcs of directions, each with the few rows that matter in it.
//
// For each direction, *level* k is the line through the row of k-th least height. Region k is what
// lies on or above level k in every direction. Inside an arc, a row's height is a positive
// combination of its heights at the two ends, so the ends bound all that happens between them.
#pragma once

#include <memory>
#include <vector>

#include "depth/regions/buffer.hpp"
#include "depth/regions/outline.hpp"

namespace leadline::regions {

// The counts first, ..., last.
struct Counts {
  Index first;
  Index last;

  Index size() const { return last - first + 1; }
  bool holds(Index count) const { return first <= count && count <= last; }
};

// A direction, with its levels for some counts.
struct Direction {
  Pair along;
  int quarter;
  Index first_count;
  std::vector<Index> rows;

  Edge at(Index count) const { return {{along, rows[count - first_count]}, quarter}; }
};

// Invariant: a row that is not listed stays strictly below all the levels of interest throughout
// the arc, or strictly above them.
struct Arc {
  std::shared_ptr<const Direction> from;
  std::shared_ptr<const Direction> to;  // less than half a turn to the left
  Buffer<Index> rows;
  Index below = 0;  // the number of unlisted rows that stay below
  int splits = 0;   // that led to it
};

// Four arcs that make up the circle. O(n), plus the sorting of the levels.
std::vector<Arc> quarter_arcs(const Cloud& cloud, Counts counts, BufferPool& pool);

// Tests a corner against level `count` throughout the arc, in time linear in its rows. Returns
// nothing if the corner is sure to be on or above that level. Otherwise it splits the arc about
// where the fewest rows are under the corner, and returns two arcs that serve the counts `kept`.
// Requires a corner on or above the level at both ends.
std::vector<Arc> test_or_split(const Cloud& cloud, const Arc& arc, const Corner& corner,
                               Index count, Counts kept, BufferPool& pool);

}  // namespace leadline::regions
