// The rows of a table of one or two columns, as points of the plane.
#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "exact/column.hpp"
#include "geometry/plane.hpp"

namespace leadline::regions {

// Directions are named by pairs of points. Rows on one line name too few, so two spare points are
// put after them. Regions of such rows are then polygons like any other, only flat.
class Cloud {
 public:
  // One column lies along the x axis.
  explicit Cloud(Table table);

  Index size() const { return size_; }  // without the spare points
  const Plane& points() const { return points_; }
  const std::vector<Scale>& scales() const { return scales_; }  // one for each column
  int dimension() const { return dimension_; }                  // of the rows' hull

  // Two directions, the second to the left of the first.
  const std::array<Pair, 2>& axes() const { return axes_; }

  // Whether the rows are whole numbers, so small that heights over their lines are exact in
  // doubles.
  bool is_on_grid() const { return spreads_[0] * spreads_[1] < 0x1p51; }

  // For rows on a grid: how far apart their heights across this direction can be.
  double height_bound(Pair direction) const;

  // A power of two for heights across this direction, with which they cannot overflow. 1 on a grid.
  double height_scale(Pair direction) const;

  Cloud take(std::span<const Index> rows) const;
  Cloud sample(Index size) const;

  // Queries of the table, as points of the plane.
  Queries in_plane(Queries queries) const;

 private:
  void find_axes();

  Index size_;
  Plane points_;
  std::vector<Scale> scales_;
  int dimension_ = 0;
  std::array<Pair, 2> axes_ = {};
  std::array<double, 2> spreads_ = {HUGE_VAL, HUGE_VAL};
};

inline Pair reversed(Pair direction) { return {direction.second, direction.first}; }

}  // namespace leadline::regions
