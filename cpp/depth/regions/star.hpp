// A convex polygon as seen from a centre in it, perhaps on its boundary.
//
// The *gauge* of a point is its distance from the centre, over the distance at which its ray leaves
// the polygon. That is the greatest, over the edges, of 1 - (its height) / (the centre's height).
// Floats find the one edge that the ray crosses, in O(log m) time. A ray that they misplace is so
// near a vertex that the next edge gives nearly the same value, unless that edge passes close to
// the centre: such edges are tried for every point.
#pragma once

#include <optional>
#include <vector>

#include "depth/regions/chart.hpp"

namespace leadline::regions {

// A bound on the error of a float gauge g, as a share of max(g, 1). Most are right to 12 digits.
inline constexpr double kGaugeError = 0x1p-20;

// Borrows all that it is given.
class Star {
 public:
  // A range of angles, up to where the next begins, in which the boundary runs straight from one
  // vertex to another. Past the last vertex comes the centre, for where rays leave at once.
  struct Sector {
    double begin;
    Index from;
    Index to;
  };

  Star(const Plane& points, const Polygon& polygon, const Point& center, const Chart& chart);

  // `at` is the point in the chart. It takes O(m) time where that is NaN.
  double gauge(const Point& point, Vector at) const;

  // For a point in the polygon: good to 12 digits however near it is to the centre. O(m).
  double small_gauge(const Point& point) const;

  // Nothing stands for infinity. O(m).
  std::optional<Rational> exact_gauge(const Point& point, const ExactPoint& center) const;

  // Of a disc about the centre, in the chart, that the polygon holds. It may be 0.
  double inradius() const { return inradius_; }

  const std::vector<Sector>& sectors() const { return sectors_; }
  const Sector& sector_at(double angle) const;
  bool has_jumps() const { return sectors_.back().from == sectors_.back().to; }
  const std::vector<Vector>& vertices() const { return vertices_; }  // and then the centre

 private:
  void add_sectors();
  void add_sector(Index from, Index to, Index begins_at, double least_turn);
  double gauge_by(Index edge, const Point& point) const;

  const Plane& points_;
  const Polygon& polygon_;
  Point center_;
  std::vector<double> center_heights_;  // over each edge
  std::vector<Vector> vertices_;
  std::vector<Sector> sectors_;
  std::vector<Index> close_edges_;
  double inradius_ = 0;
};

}  // namespace leadline::regions
