#include "depth/centerpoint.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "depth/halfspace.hpp"
#include "exact/ordering.hpp"
#include "geometry/ham_sandwich.hpp"
#include "geometry/radial_order.hpp"

namespace leadline {
namespace {

struct Point {
  Rational x;
  Rational y;

  bool operator==(const Point&) const = default;
  Point operator+(const Point& other) const { return {x + other.x, y + other.y}; }
  Point operator-(const Point& other) const { return {x - other.x, y - other.y}; }
  Point operator*(const Rational& factor) const { return {x * factor, y * factor}; }
  Rational cross(const Point& other) const { return x * other.y - y * other.x; }
};

// The corners of a convex set, which may be a segment or a point.
using Polygon = std::vector<Point>;

// The part on and to the left of the line from `start` in the direction `heading`.
Polygon left_part(const Polygon& polygon, const Point& start, const Point& heading) {
  Polygon part;
  const auto add = [&](const Point& corner) {
    if (std::ranges::find(part, corner) == part.end()) part.push_back(corner);
  };
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point& from = polygon[i];
    const Point& to = polygon[(i + 1) % polygon.size()];
    const Rational here = heading.cross(from - start);
    const Rational there = heading.cross(to - start);
    if (here.sign() >= 0) add(from);
    if (here.sign() * there.sign() < 0) add(from + (to - from) * (here / (here - there)));
  }
  return part;
}

Point centroid(const Polygon& polygon) {
  const Point& apex = polygon.at(0);
  Point moment;
  Rational area;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    const Rational part = (polygon[i - 1] - apex).cross(polygon[i] - apex);
    moment = moment + (apex + polygon[i - 1] + polygon[i]) * part;
    area += part;
  }
  return area == 0 ? (apex + polygon.back()) * Rational(1, 2) : moment * (1 / (3 * area));
}

Index count_at(const Table& table, const std::vector<Rational>& point) {
  Queries query;
  for (const Rational& coordinate : point) query.emplace_back(std::span(&coordinate, 1));
  return halfspace_counts(table, query).front();
}

Rational value_of_rank(const Numbers& values, std::size_t rank) {
  std::vector<Index> rows = identity_order(values.size());
  const auto difference = [&](Index row, Index pivot) { return values.difference(row, pivot); };
  return values.exact(select_exactly(std::span(rows), rank, difference).front());
}

class PlanarSearch {
 public:
  explicit PlanarSearch(const Table& table)
      : table_(table),
        lines_(table[0].values, table[1].values),
        points_(lines_.points()),
        size_(static_cast<Index>(lines_.size())),
        wanted_((size_ + 2) / 3) {}

  Centerpoint run() {
    Point candidate = quartering_point();
    std::optional<Polygon> polygon;
    while (true) {
      const Index count = count_at(table_, {candidate.x, candidate.y});
      if (count >= wanted_) return {{candidate.x, candidate.y}, count};
      if (!polygon) polygon = box();
      cut(*polygon, shallowest_heading(candidate));
      candidate = centroid(*polygon);
    }
  }

 private:
  Point at(Index point) const { return {points_.x().exact(point), points_.y().exact(point)}; }

  // If the rows are in line, this is their median, and the search ends.
  Point quartering_point() const {
    const Index half = size_ / 2;
    Point middle = at(half);
    if (half == 0) return middle;
    if (const auto cut =
            cross_levels(lines_, Level::median_of(0, half), Level::median_of(half, size_))) {
      const Rational slope = points_.slope(*cut);
      middle.y = points_.intercept(slope, cut->first) + slope * middle.x;
    }
    return middle;
  }

  Polygon box() const {
    const auto ends = [&](const Numbers& axis) {
      return std::pair(value_of_rank(axis, wanted_ - 1), value_of_rank(axis, size_ - wanted_));
    };
    const auto [left, right] = ends(points_.x());
    const auto [bottom, top] = ends(points_.y());
    return {{left, bottom}, {right, bottom}, {right, top}, {left, top}};
  }

  // The direction of a line through the center, and no other point, with fewest on its right.
  Point shallowest_heading(const Point& center) const {
    const Ratios store(std::array{center.x, center.y});
    const RadialOrder order(points_, store[0], store[1]);
    std::vector<Index> others = identity_order(size_);
    std::erase_if(others, [&](Index point) { return order.side(point) == 0; });

    // The line heads downward at first, and turns to the left. Each gap lies after a group.
    std::vector<Index> groups;
    std::vector<std::ptrdiff_t> on_right;
    std::ptrdiff_t count =
        std::ranges::count_if(others, [&](Index i) { return order.side(i) < 0; });
    order.sweep(others, [&](std::span<Index> group) {
      for (const Index point : group) count += order.side(point);
      groups.push_back(std::ranges::min(group));
      on_right.push_back(count);
    });
    const auto [fewest, most] = std::ranges::minmax_element(on_right);
    const bool is_reversed = std::ssize(others) - *most < *fewest;
    const std::size_t gap = (is_reversed ? most : fewest) - on_right.begin();
    const auto toward = [&](Index point) { return (at(point) - center) * order.side(point); };
    const Point next = gap + 1 < groups.size() ? toward(groups[gap + 1]) : toward(groups[0]) * -1;
    return (toward(groups[gap]) + next) * (is_reversed ? -1 : 1);
  }

  // Keeps what lies left of the two lines through pairs of points that are nearest to the heading
  // and have fewer than `wanted_` points on their right.
  void cut(Polygon& polygon, const Point& heading) const {
    const Ratios store(std::array{heading.x, heading.y});
    const Ratio dx = store[0];
    const Ratio dy = store[1];
    const auto leftward = [&](Index point, Index pivot) {
      return estimate([&](auto as) {
        const auto along = [&](const Numbers& axis) { return as(axis[point]) - as(axis[pivot]); };
        return as(dx.numerator) * as(dy.denominator) * along(points_.y()) -
               as(dy.numerator) * as(dx.denominator) * along(points_.x());
      });
    };
    std::vector<Index> all = identity_order(size_);
    const std::span<Index> on_line = select_exactly(std::span(all), wanted_ - 1, leftward);
    const Index pivot = on_line.front();
    if (!std::ranges::all_of(on_line, [&](Index i) { return points_.coincide(i, pivot); })) {
      polygon = left_part(polygon, at(pivot), heading);
      return;
    }
    std::vector<Pair> spokes;  // all pointing to the left of the heading
    for (const Index& point : all) {
      if (&point < &on_line.front()) spokes.push_back({point, pivot});
      if (&point > &on_line.back()) spokes.push_back({pivot, point});
    }
    const auto [first, last] =
        std::ranges::minmax(spokes, [&](Pair u, Pair v) { return points_.turn(u, v) > 0; });
    polygon = left_part(polygon, at(pivot), at(first.second) - at(first.first));
    polygon = left_part(polygon, at(pivot), at(last.first) - at(last.second));
  }

  const Table& table_;
  DualLines lines_;
  const Plane& points_;
  Index size_;
  Index wanted_;
};

Centerpoint median(const Table& table) {
  const Numbers& values = table[0].values;
  const std::size_t size = values.size();
  std::vector point{(value_of_rank(values, (size - 1) / 2) + value_of_rank(values, size / 2)) / 2};
  return {point, count_at(table, point)};
}

}  // namespace

Centerpoint centerpoint(const Table& table) {
  Centerpoint center = table.size() == 1 ? median(table) : PlanarSearch(table).run();
  for (std::size_t j = 0; j < table.size(); ++j) {
    center.point[j] = table[j].scale.to_user(center.point[j]);
  }
  return center;
}

}  // namespace leadline
