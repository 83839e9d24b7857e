// Coordinates in which the bulk of the points is about round, so that float bounds are equally
// tight whatever the units or the correlation.
//
// Lines are grouped in two faces, of a quarter turn each. In a face a point has coordinates (a, b),
// and its height across lines of tilt t in [-1, 1] is a + t b. A rising tilt turns the lines
// counterclockwise. Tilt 0 of the steep face is vertical in the data's own coordinates too.
#pragma once

#include <cmath>
#include <vector>

#include "exact/column.hpp"
#include "geometry/plane.hpp"

namespace leadline::planar {

enum class Face { steep, shallow };

// Bounds the error of a height computed from rounded coordinates, for doubles or vectors of them.
template <class Real>
Real height_error(Real a, Real b) {
  using std::abs;
  return (abs(a) + abs(b)) * 0x1p-42 + Bounded::kUnderflow;
}

// Rounded coordinates in one face. Both are NaN for a point too far out to compute with.
struct FacePoints {
  std::vector<double> a;
  std::vector<double> b;

  std::size_t size() const { return a.size(); }

  void swap_face(Face current);
};

// The exact map u = (x - x0) u_scale, v = (y - y1 - shear (x - x1)) v_scale, with both scales
// positive. The steep face is (u, v), and the shallow one (v, -u).
class Frame {
 public:
  // Requires points in lexicographic order.
  explicit Frame(const Plane& points);

  FacePoints in_steep_face(const Queries& points) const;

  // The exact sign of the point's height over the query's, just past the given tilt. It is 0 only
  // if the two are equal.
  int side_after(Face face, double tilt, Scalar x, Scalar y, Ratio query_x, Ratio query_y) const;

 private:
  double u_of(Ratio x) const;
  double v_of(Ratio x, Ratio y) const;

  Scalar x0_;
  Scalar x1_;
  Scalar y1_;
  double shear_ = 0;
  double u_scale_ = 1;
  double v_scale_ = 1;
};

}  // namespace leadline::planar
