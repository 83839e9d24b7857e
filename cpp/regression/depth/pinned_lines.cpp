#include "regression/depth/pinned_lines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace leadline {
namespace {

using Vector = std::array<Rational, 3>;

Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector point_at(const Observations& rows, Index row) {
  return {rows.design().column(1).exact(row), rows.response(0).exact(row),
          rows.response(1).exact(row)};
}

// The normals of the few planes through the pin and two rows that most nearly hold the line.
std::vector<Vector> nearest_planes(const Observations& rows, Index pin,
                                   const std::vector<double>& angles) {
  constexpr std::size_t kPlanes = 4;
  std::vector<std::tuple<double, Index, Index>> pairs;
  for (Index i = 0; i < rows.size(); ++i) {
    for (Index j = 0; j < i; ++j)
      pairs.emplace_back(std::abs(std::sin(angles[i] - angles[j])), i, j);
  }
  std::ranges::sort(pairs);
  const Vector origin = point_at(rows, pin);
  const auto offset = [&](Index row) {
    const Vector point = point_at(rows, row);
    return Vector{point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]};
  };
  std::vector<Vector> normals;
  for (const auto& [sine, i, j] : pairs) {
    const Vector normal = cross(offset(i), offset(j));
    const auto is_same = [&](const Vector& other) { return cross(normal, other) == Vector{}; };
    if (normal != Vector{} && std::ranges::none_of(normals, is_same)) normals.push_back(normal);
    if (normals.size() == kPlanes) break;
  }
  return normals;
}

}  // namespace

std::vector<Flat> pinned_lines(const Observations& rows, const Flat& line) {
  const std::vector<Numbers> residuals = rows.residuals(line);
  std::vector<double> angles;
  std::vector<double> distances;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double u = residuals[0].rounded()[row];
    const double v = residuals[1].rounded()[row];
    angles.push_back(std::atan2(v, u));
    distances.push_back(std::hypot(u, v));
  }
  const auto pin = static_cast<Index>(std::ranges::min_element(distances) - distances.begin());
  const Vector point = point_at(rows, pin);
  const std::vector<Vector> normals = nearest_planes(rows, pin, angles);

  std::vector<Flat> lines;
  for (std::size_t a = 0; a < normals.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const Vector heading = cross(normals[a], normals[b]);
      if (heading[0] == 0) continue;
      Flat& pinned = lines.emplace_back();
      for (const std::size_t axis : {1, 2}) {
        const Rational slope = heading[axis] / heading[0];
        pinned.push_back({point[axis] - slope * point[0], {slope}, {}});
      }
    }
  }
  return lines;
}

}  // namespace leadline
