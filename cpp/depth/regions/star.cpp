#include "depth/regions/star.hpp"

#include <algorithm>
#include <cmath>

#include "depth/regions/locator.hpp"
#include "support/job.hpp"

namespace leadline::regions {
namespace {

// As a share of the polygon's size. Angles are then good to 2^-33, and gauges to 2^-23.
constexpr double kClose = 0x1p-8;

// The angle that a segment is given, so that it has sectors like any other polygon.
constexpr double kSliver = 0x1p-36;

ExactPoint exactly(const Point& point) {
  const auto value = [](Ratio ratio) {
    return Rational(AsDyadic{}(ratio.numerator)) / AsDyadic{}(ratio.denominator);
  };
  return {value(point.x), value(point.y)};
}

// The polynomial for a point's height, times its denominators and those of another.
auto cleared_height(const Plane& points, const Halfplane& line, const Point& point,
                    const Point& other) {
  return [&](auto as) {
    return Terms(points, as).height(line, point) * as(other.x.denominator) *
           as(other.y.denominator);
  };
}

// For heights beyond the range of doubles.
double height_ratio(const Plane& points, const Halfplane& line, const Point& a, const Point& b) {
  return close_ratio(cleared_height(points, line, a, b), cleared_height(points, line, b, a),
                     kChartAccuracy);
}

// 1 - (the height of `to`) / (that of `from`), from the step between them, so that nothing cancels.
double share_fallen(const Plane& points, const Halfplane& line, const Point& from,
                    const Point& to) {
  const auto fall = [&](auto as) {
    const auto step = [&](Ratio a, Ratio b) {
      return as(b.numerator) * as(a.denominator) - as(a.numerator) * as(b.denominator);
    };
    const Terms terms(points, as);
    return terms.along(points.y(), line.along) * step(from.x, to.x) * as(from.y.denominator) *
               as(to.y.denominator) -
           terms.along(points.x(), line.along) * step(from.y, to.y) * as(from.x.denominator) *
               as(to.x.denominator);
  };
  return close_ratio(fall, cleared_height(points, line, from, to), kChartAccuracy);
}

}  // namespace

Star::Star(const Plane& points, const Polygon& polygon, const Point& center, const Chart& chart)
    : points_(points),
      polygon_(polygon),
      center_(center),
      center_heights_(polygon.edges().size()),
      vertices_(polygon.corners().size() + 1) {
  const std::vector<Halfplane>& edges = polygon.edges();
  parallel_for(edges.size(), 1 << 10, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      center_heights_[i] = height_of(points, edges[i], center, kChartAccuracy);
      if (i < polygon.corners().size()) vertices_[i] = chart(polygon.corners()[i]);
    }
  });
  add_sectors();

  double size = 1;
  for (const Vector& vertex : vertices_) size = std::max(size, vertex.length());
  double nearest = HUGE_VAL;
  std::vector<bool> is_far(edges.size());
  interruptible_for(polygon.dimension() == 2 ? edges.size() : 0, [&](std::size_t i) {
    const double distance = chart.distance(edges[i], center_heights_[i]);
    is_far[i] = distance > kClose * size;
    nearest = std::min(nearest, distance);
  });
  const bool is_charted =
      std::ranges::all_of(vertices_, [](Vector vertex) { return std::isfinite(vertex.length()); });
  for (Index i = 0; i < edges.size(); ++i) {
    const bool is_clear = is_far[i] && is_far[(i + 1) % edges.size()] &&
                          is_far[(i + edges.size() - 1) % edges.size()];
    if (!is_charted || !is_clear) close_edges_.push_back(i);
  }
  if (close_edges_.empty()) inradius_ = nearest * (1 - kGaugeError);
}

void Star::add_sectors() {
  const auto center = static_cast<Index>(polygon_.corners().size());
  if (polygon_.dimension() < 2) {
    for (Index tip = 0; tip < center; ++tip) {
      add_sector(tip, tip, tip, 1);
      double& begin = sectors_.back().begin;
      begin += (begin < kSliver / 2 ? 4 : 0) - kSliver / 2;
      sectors_.push_back({begin + kSliver, center, center});
    }
    return;
  }
  // Edges through the centre are adjacent, and hide the rays that leave at once. Start after them.
  const auto next = [&](Index vertex) { return vertex + 1 == center ? 0 : vertex + 1; };
  const auto is_seen = [&](Index edge) { return center_heights_[edge] > 0; };
  Index edge = 0;
  for (Index i = 0; i < center; ++i) {
    if (!is_seen(i) && is_seen(next(i))) edge = next(i);
  }
  for (; sectors_.size() < center && is_seen(edge); edge = next(edge)) {
    add_sector(edge, next(edge), edge, -0.5);
  }
  if (sectors_.size() < center) add_sector(center, center, edge, -0.5);
}

// Angles are counted on from the first sector, and rounding may not make them fall.
void Star::add_sector(Index from, Index to, Index begins_at, double least_turn) {
  double angle = vertices_[begins_at].angle();
  if (std::isnan(angle)) angle = 0;
  if (!sectors_.empty()) {
    const double last = sectors_.back().begin;
    angle += 4 * std::ceil((last + least_turn - angle) / 4);
    angle = std::max(last, std::min(angle, sectors_[0].begin + 4));
  }
  sectors_.push_back({angle, from, to});
}

const Star::Sector& Star::sector_at(double angle) const {
  const double turned = angle < sectors_[0].begin ? angle + 4 : angle;
  return sectors_[last_passed(sectors_.size(),
                              [&](std::size_t i) { return sectors_[i].begin <= turned; })];
}

double Star::gauge_by(Index edge, const Point& point) const {
  const double height = height_of(points_, polygon_.edges()[edge], point, kChartAccuracy);
  const double of_center = center_heights_[edge];
  if (of_center == 0) return height < 0 ? HUGE_VAL : 0;
  const bool is_in_range = std::isfinite(height) && std::isnormal(of_center);
  const double gauge =
      1 - (is_in_range ? height / of_center
                       : height_ratio(points_, polygon_.edges()[edge], point, center_));
  // Rounding must not bring a point inside.
  return height < 0 ? std::max(gauge, 1 + 0x1p-52) : gauge;
}

double Star::gauge(const Point& point, Vector at) const {
  double greatest = 0;
  const auto include = [&](Index edge) { greatest = std::max(greatest, gauge_by(edge, point)); };
  if (close_edges_.size() > 100) checkpoint();
  for (const Index edge : close_edges_) include(edge);
  if (close_edges_.size() == center_heights_.size()) return greatest;
  if (!std::isfinite(at.length())) {
    checkpoint();
    for (Index edge = 0; edge < center_heights_.size(); ++edge) include(edge);
    return greatest;
  }
  const Sector& sector = sector_at(at.angle());
  if (sector.from != sector.to) include(sector.from);
  return greatest;
}

double Star::small_gauge(const Point& point) const {
  double greatest = 0;
  for (Index edge = 0; edge < center_heights_.size(); ++edge) {
    if (center_heights_[edge] == 0) continue;
    checkpoint();
    greatest = std::max(greatest, share_fallen(points_, polygon_.edges()[edge], center_, point));
  }
  return greatest;
}

std::optional<Rational> Star::exact_gauge(const Point& point, const ExactPoint& center) const {
  std::vector<double> rough(center_heights_.size());
  double most = 0;
  for (Index edge = 0; edge < rough.size(); ++edge) {
    rough[edge] = gauge_by(edge, point);
    if (center_heights_[edge] == 0 && rough[edge] > 0) return std::nullopt;
    most = std::max(most, rough[edge]);
  }
  const ExactPoint exact = exactly(point);
  Rational greatest = 0;
  for (Index edge = 0; edge < rough.size(); ++edge) {
    if (center_heights_[edge] == 0 || rough[edge] < most - 0x1p-40 * (1 + most)) continue;
    checkpoint();
    const Halfplane& line = polygon_.edges()[edge];
    greatest = std::max(
        greatest, 1 - exact_height(points_, line, exact) / exact_height(points_, line, center));
  }
  return greatest;
}

}  // namespace leadline::regions
