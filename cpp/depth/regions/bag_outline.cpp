#include "depth/regions/bag_outline.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <iterator>
#include <utility>

#include "depth/regions/hull.hpp"
#include "support/job.hpp"

namespace leadline::regions {
namespace {

constexpr double kWidestGap = 1.0 / 32;  // about three degrees
constexpr double kSameRay = 0x1p-40;
constexpr double kSameVertex = 0x1p-28;

// Every point is found between two others, so that nothing overflows however poor the chart.
using Spot = std::array<double, 2>;

Spot between(Spot from, Spot to, double share) {
  return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share)};
}

// Where a ray crosses the rim, whose vertices end with the centre.
Spot crossing(const Rim& rim, const Star::Sector& sector, Vector ray) {
  const Vector from = rim.star.vertices()[sector.from];
  const Vector to = rim.star.vertices()[sector.to];
  const double share = cross(from, ray) / cross(from - to, ray);
  const auto vertex = [&](std::size_t i) {
    return Spot{rim.vertices[2 * i], rim.vertices[2 * i + 1]};
  };
  if (share > 1 - kSameVertex) return vertex(sector.to);
  return between(vertex(sector.from), vertex(sector.to), share > kSameVertex ? share : 0);
}

// Rising from 0 to 4.
std::vector<double> angles_of(const Star& star) {
  std::vector<double> angles;
  for (const Star::Sector& sector : star.sectors()) angles.push_back(sector.begin);
  const auto past_turn = std::ranges::lower_bound(angles, 4.0);
  std::for_each(past_turn, angles.end(), [](double& angle) { angle -= 4; });
  std::ranges::rotate(angles, past_turn);
  return angles;
}

// Rising through one turn, with the first repeated at the end.
std::vector<double> rays_of(const Star& inner, const Star& outer) {
  std::vector<double> angles;
  std::ranges::merge(angles_of(inner), angles_of(outer), std::back_inserter(angles));
  angles.push_back(angles[0] + 4);
  return angles;
}

std::vector<double> flat_outline(const Rim& inner, const Rim& outer, std::size_t width,
                                 double share) {
  std::vector<double> ends(2 * width);
  for (std::size_t j = 0; j < width; ++j) {
    ends[j] = std::lerp(inner.vertices[j], outer.vertices[j], share);
    ends[width + j] = std::lerp(inner.vertices[inner.vertices.size() - width + j],
                                outer.vertices[outer.vertices.size() - width + j], share);
  }
  return ends;
}

}  // namespace

std::vector<double> bag_outline(Rim inner, Rim outer, const std::vector<double>& center,
                                double share) {
  if (share == 1) return std::move(outer.vertices);
  if (outer.vertices.size() <= 2 * center.size()) {
    return flat_outline(inner, outer, center.size(), share);
  }
  for (Rim* rim : {&inner, &outer}) {
    rim->vertices.insert(rim->vertices.end(), center.begin(), center.end());
  }
  const std::vector<double> rays = rays_of(inner.star, outer.star);
  std::vector<double> outline;
  interruptible_for(rays.size() - 1, [&](std::size_t i) {
    const double gap = rays[i + 1] - rays[i];
    if (gap < kSameRay) return;
    const double middle = std::fmod(rays[i] + gap / 2, 4);
    const Star::Sector& near = inner.star.sector_at(middle);
    const Star::Sector& far = outer.star.sector_at(middle);
    const int steps = static_cast<int>(std::ceil(gap / kWidestGap));
    // The next gap starts where this one ends, unless a rim jumps to or from the centre.
    const bool may_jump = inner.star.has_jumps() || outer.star.has_jumps();
    for (int step = 0; step < steps + (may_jump ? 1 : 0); ++step) {
      const Vector ray = Vector::at_angle(rays[i] + gap * step / steps);
      const Spot spot = between(crossing(inner, near, ray), crossing(outer, far, ray), share);
      if (outline.empty() || spot != Spot{outline.end()[-2], outline.back()}) {
        outline.insert(outline.end(), spot.begin(), spot.end());
      }
    }
  });
  return outline;
}

std::vector<double> loop_outline(const Cloud& cloud, std::span<const Index> rows,
                                 const std::vector<double>& bag) {
  const std::size_t width = cloud.scales().size();
  const Plane& points = cloud.points();
  const std::vector<Index> extreme = convex_hull({points.x().take(rows), points.y().take(rows)});
  std::array<std::vector<double>, 2> coordinates;
  for (std::size_t j = 0; j < width; ++j) {
    const Rounder round(cloud, j);
    interruptible_for(extreme.size(),
                      [&](std::size_t i) { coordinates[j].push_back(round(rows[extreme[i]])); });
    for (std::size_t i = j; i < bag.size(); i += width) coordinates[j].push_back(bag[i]);
  }
  coordinates[1].resize(coordinates[0].size());
  // Fractions may lie beyond all floats.
  for (std::vector<double>& axis : coordinates) {
    for (double& value : axis) value = std::fmax(std::fmin(value, DBL_MAX), -DBL_MAX);
  }
  std::vector<double> loop;
  for (const Index i : convex_hull({Numbers(coordinates[0]), Numbers(coordinates[1])})) {
    for (std::size_t j = 0; j < width; ++j) loop.push_back(coordinates[j][i]);
  }
  return loop;
}

}  // namespace leadline::regions
