// The deepest line, and all lines of a given depth, by branch and bound on faces of the dual.
//
// Langerman and Steiger (2000) halve the dual by a wedge lemma. Here zero residuals count, and for
// that depth the lemma is off by half the points on a line; so a face is dropped by its own bound
// instead, which holds on any ties. At each scale, only faces near the deepest lines survive. That
// takes O(n) time if depth falls off in all directions, and O(n log n) if it has a ridge, as on
// clusters. No bound below O(n²) is proved for all inputs.
#pragma once

#include <array>
#include <vector>

#include "geometry/dual_lines.hpp"
#include "regression/linear_fit.hpp"

namespace leadline {

// In stored units.
LinearFit line_through(const DualLines& lines, Pair points);

struct DeepLine {
  Pair through;
  Index count;
};

// Of the deepest lines through two points, the one of least slope, and then of least intercept.
// Requires two distinct x.
DeepLine deepest_line(const DualLines& lines);

// The closed set of lines of at least some depth, as convex pieces of the dual whose interiors are
// disjoint. A piece may be a segment or a point.
struct LineRegion {
  struct Corner {
    double slope;  // in the user's units; infinite where the region has no end
    double intercept;
    std::array<Index, 3> rows;  // one on that line, then two with its slope: equal, if infinite
  };

  std::vector<Corner> corners;
  std::vector<Index> outlines;  // the corners of each piece in turn, in order around it
  std::vector<Index> ends;      // of each piece in `outlines`
};

// Requires two distinct x, and a count of at least 1.
LineRegion deep_lines(const Table& table, Index count);

}  // namespace leadline
