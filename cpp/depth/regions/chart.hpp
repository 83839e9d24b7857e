// Float coordinates about a centre, in which a polygon is roughly round whatever its units or
// however thin it is. They are heights over two of its edges, good to about 2^-44.
#pragma once

#include <array>
#include <cmath>

#include "depth/regions/polygon.hpp"

namespace leadline::regions {

inline constexpr double kChartAccuracy = 0x1p-44;

struct Vector {
  double a = 0;
  double b = 0;

  double length() const { return std::abs(a) + std::abs(b); }

  // Rises from 0 to 4 with the true angle, and by 2 in half a turn. NaN for the zero vector.
  double angle() const {
    const double share = a / length();
    return b >= 0 ? 1 - share : 3 + share;
  }

  // Takes any number of turns.
  static Vector at_angle(double angle) {
    const double turned = angle - 4 * std::floor(angle / 4);
    const double share = turned < 2 ? 1 - turned : turned - 3;
    return {share, std::copysign(1 - std::abs(share), 2 - turned)};
  }
};

inline Vector operator-(Vector u, Vector v) { return {u.a - v.a, u.b - v.b}; }
inline double cross(Vector u, Vector v) { return u.a * v.b - u.b * v.a; }

// Borrows the points. It keeps orientation. Coordinates are NaN where floats cannot hold them.
class Chart {
 public:
  // Requires a polygon that is not empty. A flat one has no chart: all its coordinates are NaN.
  Chart(const Plane& points, const Polygon& polygon, const Point& center);

  Vector operator()(const Point& point) const;
  Vector operator()(const Corner& corner) const;

  // From the centre to a line, given the centre's height over it. Right within a factor of √2.
  double distance(const Halfplane& line, double height) const;

 private:
  Vector from_heights(double first, double second) const {
    return Vector{first * scales_[0], second * scales_[1]} - center_;
  }

  const Plane& points_;
  std::array<Halfplane, 2> bases_;
  std::array<double, 2> scales_ = {NAN, NAN};
  Vector center_;
};

}  // namespace leadline::regions
