#include "geometry/polytopes/moments.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "geometry/polytopes/faces.hpp"
#include "support/job.hpp"

namespace leadline::polytopes {
namespace {

constexpr double kAccuracy = 0x1p-56;

Rational reciprocal(const Rational& x) { return 1 / x; }
Precise abs(const Precise& x) { return x.value < 0 ? -x : x; }

template <class Number>
Number ratio(const Integer& top, const Integer& bottom);

template <>
Rational ratio(const Integer& top, const Integer& bottom) {
  return {top, bottom};
}

// From the leading bits of both, which spares a long division.
template <>
Precise ratio(const Integer& top, const Integer& bottom) {
  const auto leading = [](const Integer& x, int width) {
    const auto bits = static_cast<__int128_t>((x << 104 >> width).low_bits());
    const auto high = static_cast<double>(bits);
    return Precise{high, 1, static_cast<double>(bits - static_cast<__int128_t>(high))};
  };
  if (top.sign() == 0) return {};
  const int top_width = top.bit_width();
  const int bottom_width = bottom.bit_width();
  return leading(top, top_width) * reciprocal(leading(bottom, bottom_width)) *
         Precise{std::ldexp(1.0, top_width - bottom_width), Bounded::kUnderflow};
}

template <class Number>
class Pyramids {
 public:
  // The measure of a face, and then the integral of each coordinate over it.
  using Integrals = std::vector<Number>;

  Pyramids(const Polytope& polytope, std::vector<std::vector<Number>> points)
      : polytope_(polytope), points_(std::move(points)), d_(polytope.chart().dimension()) {
    for (std::size_t m = 0; m <= d_ + 1; ++m) {
      shares_.push_back(ratio<Number>(1, m + 1));
    }
  }

  // The measure, and then the centroid.
  std::vector<Number> measure() {
    Echelon equations(d_ + 1);
    for (const Index plane : planes_holding_all(polytope_)) equations.add(constant_last(plane));
    Integrals result = integrate(polytope_.vertices(), equations);
    const Number scale = reciprocal(result[0]);
    for (Number& value : std::span(result).subspan(1)) value = value * scale;
    return result;
  }

 private:
  IntegerVector constant_last(Index plane) const {
    IntegerVector form = polytope_.planes()[plane].exact();
    std::ranges::rotate(form, form.begin() + 1);
    return form;
  }

  // A multiple of the form that agrees with it where the equations hold, and is 0 in their pivots.
  IntegerVector reduced(const IntegerVector& form, const Echelon& equations) const {
    const std::vector<std::size_t>& pivots = equations.pivot_columns();
    IntegerVector rest(d_ + 1);
    for (std::size_t j = 0; j <= d_; ++j) {
      if (std::ranges::count(pivots, j) > 0) continue;
      rest[j] = equations.pivot() * form[j];
      for (std::size_t k = 0; k < pivots.size(); ++k) {
        rest[j] -= form[pivots[k]] * equations.reduced()[k][j];
      }
    }
    return rest;
  }

  // Of a vertex or an edge, on which equations determine these axes.
  Integrals integrate_simplest(const std::vector<Index>& vertices,
                               const std::vector<std::size_t>& determined) const {
    const std::vector<Number>& first = points_[vertices.front()];
    const std::vector<Number>& last = points_[vertices.back()];
    std::size_t axis = 0;
    while (std::ranges::count(determined, axis) > 0) ++axis;
    Integrals sums{vertices.size() == 1 ? shares_[0] : abs(first[axis] - last[axis])};
    const Number half = sums[0] * shares_[1];
    for (std::size_t j = 0; j < d_; ++j) sums.push_back(half * (first[j] + last[j]));
    return sums;
  }

  // The height of the apex over a facet, along the axis that it loses, times the facet's integrals.
  void add_pyramid(const std::vector<Number>& apex, Face facet, const Echelon& equations,
                   Integrals& sums) {
    const IntegerVector form = constant_last(facet.plane);
    const IntegerVector equation = reduced(form, equations);
    std::size_t axis = 0;
    while (equation[axis].sign() == 0) ++axis;
    Number height = apex[axis] + ratio<Number>(equation[d_], equation[axis]);
    for (std::size_t j = axis + 1; j < d_; ++j) {
      if (equation[j].sign() == 0) continue;
      height = height + ratio<Number>(equation[j], equation[axis]) * apex[j];
    }
    const auto [known, is_new] = known_.try_emplace(std::move(facet.vertices));
    auto& [vertices, base] = *known;
    if (is_new && vertices.size() == 2) {
      std::vector<std::size_t> determined = equations.pivot_columns();
      determined.push_back(axis);
      base = integrate_simplest(vertices, determined);
    } else if (is_new) {
      Echelon narrower = equations;
      narrower.add(form);
      base = integrate(vertices, narrower);
    }
    for (std::size_t j = 0; j <= d_; ++j) sums[j] = sums[j] + abs(height) * base[j];
  }

  Integrals integrate(const std::vector<Index>& vertices, const Echelon& equations) {
    if (vertices.size() <= 2) return integrate_simplest(vertices, equations.pivot_columns());
    const std::size_t dimension = d_ - equations.rank();
    const std::vector<Number>& apex = points_[vertices[0]];
    std::vector<Face> facets = facets_of(polytope_, vertices);
    std::erase_if(facets, [&](const Face& facet) { return facet.vertices[0] == vertices[0]; });
    Progress progress(static_cast<double>(facets.size()));
    Integrals sums(d_ + 1);
    for (Face& facet : facets) {
      add_pyramid(apex, std::move(facet), equations, sums);
      progress.advance();
    }
    sums[0] = sums[0] * shares_[dimension - 1];
    for (std::size_t j = 0; j < d_; ++j) {
      sums[j + 1] = (sums[j + 1] + sums[0] * apex[j]) * shares_[dimension];
    }
    return sums;
  }

  const Polytope& polytope_;
  std::vector<std::vector<Number>> points_;
  std::size_t d_;
  std::vector<Number> shares_;  // 1, 1/2, 1/3, ...
  std::map<std::vector<Index>, Integrals> known_;
};

// Slower than precise_vertices, but all 100 bits are right however the planes meet.
std::vector<std::vector<Precise>> rounded_exact_vertices(const Polytope& polytope) {
  const std::vector<Index> vertices = polytope.vertices();
  std::vector<std::vector<Precise>> points(vertices.back() + 1);
  for (const Index vertex : vertices) {
    checkpoint();
    const IntegerVector& point = polytope.exact(vertex);
    for (const Integer& x : std::span(point).subspan(1)) {
      points[vertex].push_back(ratio<Precise>(x, point[0]));
    }
  }
  return points;
}

bool is_constant(const Polytope& polytope, std::size_t column) {
  Echelon equations = equations_of(polytope);
  IntegerVector constant(polytope.chart().dimension() + 1);
  constant[0] = 1;
  equations.add(constant);
  return !equations.add(to_integers(polytope.chart().user_columns()[column]));
}

std::optional<Moments> estimate_moments(const Polytope& polytope,
                                        const std::vector<std::vector<Precise>>& points) {
  const std::vector<Precise> result = Pyramids(polytope, points).measure();
  if (!result[0].is_within(kAccuracy) || !std::isfinite(result[0].value)) return std::nullopt;
  const UserUnits to_user(polytope.chart());
  const std::vector<Precise> centroid = to_user(std::span(result).subspan(1));
  std::vector<double> extents(centroid.size());
  for (const Index vertex : polytope.vertices()) {
    const std::vector<Precise> user = to_user(points[vertex]);
    for (std::size_t j = 0; j < user.size(); ++j) {
      const Precise offset = user[j] - centroid[j];
      extents[j] = std::max(extents[j], std::abs(offset.value) - offset.error);
    }
  }
  Moments moments{result[0].midpoint(), {}, {}};
  for (std::size_t j = 0; j < centroid.size(); ++j) {
    // A column that is constant on the polytope needs no more than one vertex.
    if (extents[j] == 0 && is_constant(polytope, j)) {
      moments.centroid.push_back(user_vertex(polytope, polytope.vertices()[0])[j]);
      continue;
    }
    if (!(2 * centroid[j].error < kAccuracy * extents[j])) return std::nullopt;
    moments.centroid.push_back(centroid[j].is_within(1) ? centroid[j].midpoint() : 0);
  }
  for (const Precise& x : std::span(result).subspan(1)) moments.center.push_back(x.midpoint());
  return moments;
}

Moments exact_moments(const Polytope& polytope) {
  const std::vector<Index> vertices = polytope.vertices();
  std::vector<Point> points(vertices.back() + 1);
  for (const Index vertex : vertices) points[vertex] = coordinates_of(polytope.exact(vertex));
  const Point result = Pyramids(polytope, std::move(points)).measure();
  const Point center(result.begin() + 1, result.end());
  return {result[0], polytope.chart().to_user(center), center};
}

}  // namespace

Moments moments_of(const Polytope& polytope, bool exactly) {
  std::optional<Moments> estimate;
  if (!exactly && polytope.chart().dimension() <= 4) {
    estimate = estimate_moments(polytope, precise_vertices(polytope));
  }
  if (!exactly && !estimate)
    estimate = estimate_moments(polytope, rounded_exact_vertices(polytope));
  Moments moments = estimate ? std::move(*estimate) : exact_moments(polytope);
  const std::vector<Point>& columns = polytope.chart().user_columns();
  if (dimension_of(polytope) < std::ssize(columns)) {
    moments.volume = 0;
  } else {
    for (std::size_t j = 0; j < columns.size(); ++j) moments.volume *= columns[j][j + 1];
  }
  return moments;
}

}  // namespace leadline::polytopes
