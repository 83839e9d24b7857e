// Vectors between points of the plane, with a quick exact sign for their cross products.
#pragma once

#include <cmath>
#include <vector>

#include "geometry/plane.hpp"

namespace leadline::projection {

// A point or vector in the frame of `Chords`. The error covers each coordinate, with enough to
// spare for a few more roundings. It is infinite for what the frame cannot hold.
struct Rough {
  double x = 0;
  double y = 0;
  double error = 0;

  double size() const { return std::abs(x) + std::abs(y); }

  friend Rough operator+(Rough a, Rough b) { return {a.x + b.x, a.y + b.y, a.error + b.error}; }
  friend Rough operator-(Rough a, Rough b) { return {a.x - b.x, a.y - b.y, a.error + b.error}; }
  friend Rough operator*(double factor, Rough a) {
    return {factor * a.x, factor * a.y, std::abs(factor) * a.error};
  }
};

inline Bounded cross(Rough a, Rough b) {
  return {a.x * b.y - a.y * b.x, (a.size() + 2 * a.error) * b.error + a.error * b.size()};
}

// first_weight * first + second_weight * second.
struct Chord {
  Pair first;
  Pair second;
  double first_weight;
  double second_weight;
  Rough rough;
};

// Floats are kept in an affine frame in which the bulk of the points is round, however thin or far
// away it is in the table. The choice of frame changes the running time alone.
class Chords {
 public:
  // The points must be distinct, and not all on one line.
  explicit Chords(Plane points);

  const Plane& plane() const { return plane_; }
  const Rough& operator[](Index point) const { return rough_[point]; }
  Rough locate(Ratio x, Ratio y) const;

  // The vector with these coordinates in the frame. Its error suits those in [-1, 1].
  Chord direction(double x, double y) const {
    return {x_axis_, y_axis_, x * x_unit_, y * y_unit_, {x, y, kRelativeError}};
  }

  // The frame's origin is this point plus this vector.
  std::pair<Index, Chord> origin() const {
    return {x_axis_.first, direction(center_.x, center_.y)};
  }

  Chord between(Index from, Index to) const {
    return {{from, to}, {from, from}, 1, 0, rough_[to] - rough_[from]};
  }

  // The sign times the sum of both vectors.
  Chord sum(Pair first, Pair second, double sign) const {
    const Rough total = (rough_[first.second] - rough_[first.first]) +
                        (rough_[second.second] - rough_[second.first]);
    return {first, second, sign, sign, sign * total};
  }

  // 1 if v points to the left of u, -1 if to its right, and 0 if they are parallel.
  int turn(const Chord& u, const Chord& v) const {
    const Bounded rough = cross(u.rough, v.rough);
    if (rough.is_within(1)) [[likely]]
      return rough.value > 0 ? 1 : -1;
    return exact_turn(u, v);
  }

  // An estimate of the cross product in the table's own axes, to a relative 2^-47.
  double accurate_cross(const Chord& u, const Chord& v) const;

  // A coordinate in the table's own axes, as a polynomial.
  template <class As>
  static auto along(const Numbers& axis, const Chord& chord, As as) {
    const auto step = [&](Pair pair) { return as(axis[pair.second]) - as(axis[pair.first]); };
    return as(chord.first_weight) * step(chord.first) +
           as(chord.second_weight) * step(chord.second);
  }

 private:
  static constexpr double kRelativeError = 0x1p-44;

  auto cross_polynomial(const Chord& u, const Chord& v) const;
  void choose_axes();
  // The multiples of both axes that lead from their common start to the point.
  std::pair<double, double> coordinates(Ratio x, Ratio y) const;
  Rough in_frame(double x, double y) const;
  int exact_turn(Chord u, Chord v) const;

  Plane plane_;
  Pair x_axis_{};
  Pair y_axis_{};  // to the left of the other, from the same point
  double x_unit_ = 1;
  double y_unit_ = 1;
  Rough center_;
  std::vector<Rough> rough_;
};

}  // namespace leadline::projection
