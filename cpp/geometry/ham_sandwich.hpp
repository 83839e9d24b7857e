// A line that bisects two sets of points: in the dual, a crossing of their median levels.
//
// Prune and search after Lo, Matoušek and Steiger (1994), with random walls: expected O(n) time.
// Invariant: the two levels stand in different orders at the two sides of a slab, and each set
// keeps all its lines that may reach its level inside. Walls at random crossings thin the slab out,
// until a fixed share of the lines stays on one side of the level and can go.
// Ties: levels are compared just beside a wall, where only identical lines tie; those stand in the
// order of their indices.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "exact/column.hpp"
#include "geometry/dual_lines.hpp"

namespace leadline {

// At each slope, the one of these dual lines that has `rank` others below it.
struct Level {
  std::vector<Index> lines;
  std::size_t rank;

  // The lower median of the lines numbered from `begin` up to `end`.
  static Level median_of(Index begin, Index end);
};

// Two points whose line is, in the dual, a point of both levels. There is none to find if the
// levels stand in one order far to the left and far to the right. The sets may overlap.
std::optional<Pair> cross_levels(const DualLines& lines, Level first, Level second);

// The points with normal_x x + normal_y y = offset.
struct HamSandwichCut {
  Rational normal_x;
  Rational normal_y;  // 1, unless the line is vertical: then 0, and normal_x is 1
  Rational offset;
  std::vector<Index> support;  // two rows on it, or one if it is vertical
};

// Of the rows before `split`, and of the others, at most half lie strictly on each side of the
// line, which is in the user's units. Neither set may be empty.
HamSandwichCut ham_sandwich_cut(const Table& table, Index split);

}  // namespace leadline
