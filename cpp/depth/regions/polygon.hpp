// A closed convex polygon with exact corners. It may be a segment, a point or empty.
#pragma once

#include <span>
#include <vector>

#include "depth/regions/cloud.hpp"
#include "depth/regions/halfplane.hpp"

namespace leadline::regions {

class Polygon {
 public:
  Polygon() = default;

  // Takes halfplanes that all touch their intersection, counterclockwise, each turning left of the
  // one before. Those that touch at one point only are dropped, unless the polygon is flat.
  Polygon(const Plane& points, std::vector<Halfplane> edges);

  bool is_empty() const { return edges_.empty(); }
  int dimension() const { return corners_.size() > 2 ? 2 : static_cast<int>(corners_.size()) - 1; }

  // Both run counterclockwise from the lexicographically least vertex. No vertex is repeated.
  const std::vector<Halfplane>& edges() const { return edges_; }
  const std::vector<Corner>& corners() const { return corners_; }

  // Where an edge begins.
  Corner start_of(std::size_t edge) const {
    return {edges_[(edge == 0 ? edges_.size() : edge) - 1], edges_[edge]};
  }

 private:
  std::vector<Halfplane> edges_;
  std::vector<Corner> corners_;
};

// In stored units.
std::vector<ExactPoint> exact_vertices(const Plane& points, const Polygon& polygon);

std::vector<Rational> to_user(const Cloud& cloud, const ExactPoint& point);

// Gives one coordinate in the user's units, as the nearest double. Borrows the cloud.
class Rounder {
 public:
  Rounder(const Cloud& cloud, std::size_t column);

  double operator()(Index row) const;
  double operator()(const Corner& corner, Precise stored) const;

 private:
  double exactly(const Dyadic& numerator, const Dyadic& denominator) const;

  const Plane& points_;
  const Numbers& axis_;
  const Scale& scale_;
  Precise origin_;
  Precise unit_;
};

// In the user's units, each coordinate the nearest double: a row for each vertex.
std::vector<double> rounded_vertices(const Cloud& cloud, const Polygon& polygon);

struct Moments {
  Rational area;
  ExactPoint centroid;  // in the polygon's own dimension
};

// Exact moments have as many digits as all the vertices together. Past a few dozen vertices,
// `ample` moves them onto a grid so fine that the relative error stays below 2^-128.
enum class Precision { ample, exact };

// Requires at least one vertex.
Moments moments_of(std::span<const ExactPoint> vertices, Precision precision);

}  // namespace leadline::regions
