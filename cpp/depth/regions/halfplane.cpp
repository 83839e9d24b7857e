#include "depth/regions/halfplane.hpp"

#include <cmath>

namespace leadline::regions {
namespace {

// These ties are common, and known without arithmetic.
bool plainly_touches(const Halfplane& base, const Corner& corner) {
  const auto is_base = [&](const Halfplane& edge) {
    return edge.through == base.through && edge.along.first == base.along.first &&
           edge.along.second == base.along.second;
  };
  const auto is_on_all = [&](Index point) {
    return is_named_by(corner.in, point) && is_named_by(corner.out, point) &&
           is_named_by(base, point);
  };
  return is_base(corner.in) || is_base(corner.out) || is_on_all(base.through) ||
         is_on_all(base.along.first) || is_on_all(base.along.second);
}

}  // namespace

int side_of(const Plane& points, const Halfplane& base, const Corner& corner) {
  if (plainly_touches(base, corner)) return 0;
  return sign_of([&](auto as) { return Terms(points, as).height(base, corner); });
}

double height_of(const Plane& points, const Halfplane& base, const Corner& corner,
                 double accuracy) {
  if (plainly_touches(base, corner)) return 0;
  return close_ratio([&](auto as) { return Terms(points, as).height(base, corner); },
                     [&](auto as) { return Terms(points, as).weight(corner); }, accuracy);
}

double height_of(const Plane& points, const Halfplane& base, const Point& point, double accuracy) {
  if (point.x.is_double() && point.y.is_double() && !points.is_wide()) {
    const auto x = points.x().rounded();
    const auto y = points.y().rounded();
    const auto [tail, head] = base.along;
    const double left = (x[head] - x[tail]) * (point.y.numerator.rounded - y[base.through]);
    const double right = (y[head] - y[tail]) * (point.x.numerator.rounded - x[base.through]);
    // The bound of CrossFilter, at any accuracy.
    const double error = 0x1p-51 * (std::abs(left) + std::abs(right)) + Bounded::kUnderflow;
    if (Bounded{left - right, error}.is_within(accuracy)) return left - right;
  }
  return close_ratio([&](auto as) { return Terms(points, as).height(base, point); },
                     [&](auto as) { return as(point.x.denominator) * as(point.y.denominator); },
                     accuracy);
}

PrecisePoint precise_point(const Plane& points, const Corner& corner) {
  const Terms terms(points, AsPrecise{});
  const Precise share = terms.advance(corner) / terms.weight(corner);
  const auto coordinate = [&](const Numbers& axis) {
    return AsPrecise{}(axis[corner.in.through]) + terms.along(axis, corner.in.along) * share;
  };
  return {coordinate(points.x()), coordinate(points.y())};
}

Rational exact_height(const Plane& points, const Halfplane& base, const ExactPoint& point) {
  const Terms terms(points, AsDyadic{});
  return terms.along(points.x(), base.along) * (point.y - points.y().exact(base.through)) -
         terms.along(points.y(), base.along) * (point.x - points.x().exact(base.through));
}

}  // namespace leadline::regions
