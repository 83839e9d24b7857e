#include "depth/regions/polygon.hpp"

#include <algorithm>
#include <utility>

#include "support/job.hpp"

namespace leadline::regions {
namespace {

bool runs_forward(const Plane& points, const Halfplane& edge) {
  const auto [tail, head] = edge.along;
  const double run = points.x().difference(head, tail);
  return run != 0 ? run > 0 : points.y().difference(head, tail) > 0;
}

Dyadic whole(Integer value) { return {std::move(value), 0}; }

Rational quotient(const Dyadic& top, const Dyadic& bottom) {
  if (top.mantissa.sign() == 0) return 0;
  const int low = std::min(top.exponent, bottom.exponent);
  return {top.mantissa_at(low), bottom.mantissa_at(low)};
}

Integer common_denominator(std::span<const ExactPoint> vertices, Precision precision) {
  int widest = 0;
  for (const auto& [x, y] : vertices) {
    widest = std::max({widest, x.numerator().bit_width(), x.denominator().bit_width(),
                       y.numerator().bit_width(), y.denominator().bit_width()});
  }
  // Three vertices span an area of at least 2^(-6 widest - 1), and none lies beyond 2^widest.
  const int ample_bits = 8 * widest + 192;
  Integer common = 1;
  for (const auto& [x, y] : vertices) {
    checkpoint();
    common = lcm(common, lcm(x.denominator(), y.denominator()));
    if (precision == Precision::ample && common.bit_width() > 2 * ample_bits) {
      return Integer(1) << ample_bits;
    }
  }
  return common;
}

}  // namespace

Polygon::Polygon(const Plane& points, std::vector<Halfplane> edges) : edges_(std::move(edges)) {
  if (edges_.empty()) return;
  const auto forward = [&](const Halfplane& edge) { return runs_forward(points, edge); };
  const auto first_backward = std::ranges::find_if_not(edges_, forward);
  std::ranges::rotate(edges_, std::find_if(first_backward, edges_.end(), forward));

  std::vector<Halfplane> with_length;
  interruptible_for(edges_.size(), [&](std::size_t i) {
    if (side_of(points, edges_[(i + 1) % edges_.size()], start_of(i)) == 0) return;
    with_length.push_back(edges_[i]);
    corners_.push_back(start_of(i));
  });
  if (corners_.empty()) corners_.push_back(start_of(0));
  if (dimension() == 2) edges_ = std::move(with_length);
}

std::vector<ExactPoint> exact_vertices(const Plane& points, const Polygon& polygon) {
  const Terms terms(points, AsDyadic{});
  std::vector<ExactPoint> vertices;
  for (const Corner& corner : polygon.corners()) {
    checkpoint();
    const Dyadic weight = terms.weight(corner);
    vertices.push_back({quotient(terms.coordinate(points.x(), corner), weight),
                        quotient(terms.coordinate(points.y(), corner), weight)});
  }
  return vertices;
}

std::vector<Rational> to_user(const Cloud& cloud, const ExactPoint& point) {
  std::vector<Rational> coordinates{cloud.scales()[0].to_user(point.x)};
  if (cloud.scales().size() == 2) coordinates.push_back(cloud.scales()[1].to_user(point.y));
  return coordinates;
}

Rounder::Rounder(const Cloud& cloud, std::size_t column)
    : points_(cloud.points()),
      axis_(column == 0 ? points_.x() : points_.y()),
      scale_(cloud.scales()[column]),
      origin_(Precise::of(scale_.origin)),
      unit_(Precise::of(scale_.unit)) {}

double Rounder::operator()(Index row) const {
  if (const auto sure = (origin_ + unit_ * AsPrecise{}(axis_[row])).nearest()) return *sure;
  return exactly(AsDyadic{}(axis_[row]), whole(1));
}

double Rounder::operator()(const Corner& corner, Precise stored) const {
  if (const auto sure = (origin_ + unit_ * stored).nearest()) return *sure;
  const Terms terms(points_, AsDyadic{});
  return exactly(terms.coordinate(axis_, corner), terms.weight(corner));
}

// No fraction is reduced, which would cost more than all the rest.
double Rounder::exactly(const Dyadic& numerator, const Dyadic& denominator) const {
  const Rational& origin = scale_.origin;
  const Rational& unit = scale_.unit;
  const Dyadic top = whole(origin.numerator() * unit.denominator()) * denominator +
                     whole(unit.numerator() * origin.denominator()) * numerator;
  const Dyadic bottom = whole(origin.denominator() * unit.denominator()) * denominator;
  return nearest_double(top.mantissa, bottom.mantissa, top.exponent - bottom.exponent);
}

std::vector<double> rounded_vertices(const Cloud& cloud, const Polygon& polygon) {
  const std::size_t width = cloud.scales().size();
  const std::vector<Corner>& corners = polygon.corners();
  const Rounder round_x(cloud, 0);
  const Rounder round_y(cloud, width - 1);
  std::vector<double> vertices(corners.size() * width);
  parallel_for(corners.size(), 1 << 11, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const PrecisePoint stored = precise_point(cloud.points(), corners[i]);
      vertices[i * width] = round_x(corners[i], stored.x);
      if (width == 2) vertices[i * width + 1] = round_y(corners[i], stored.y);
    }
  });
  return vertices;
}

Moments moments_of(std::span<const ExactPoint> vertices, Precision precision) {
  const ExactPoint& last = vertices.back();
  if (vertices.size() < 3) {
    return {0, {(vertices[0].x + last.x) / 2, (vertices[0].y + last.y) / 2}};
  }
  const Integer common = common_denominator(vertices, precision);
  const auto scaled = [&](const Rational& value) {
    return value.numerator() * common / value.denominator();
  };
  Integer twice_area;
  Integer x_moment;
  Integer y_moment;
  Integer x0 = scaled(last.x);
  Integer y0 = scaled(last.y);
  for (const ExactPoint& vertex : vertices) {
    checkpoint();
    Integer x1 = scaled(vertex.x);
    Integer y1 = scaled(vertex.y);
    const Integer cross = x0 * y1 - x1 * y0;
    twice_area += cross;
    x_moment += (x0 + x1) * cross;
    y_moment += (y0 + y1) * cross;
    x0 = std::move(x1);
    y0 = std::move(y1);
  }
  const Integer mass = 3 * twice_area * common;
  return {{twice_area, 2 * common * common}, {{x_moment, mass}, {y_moment, mass}}};
}

}  // namespace leadline::regions
