#include "depth/regions/locator.hpp"

#include <algorithm>
#include <cmath>

#include "support/job.hpp"

namespace leadline::regions {
namespace {

template <class Test>
std::vector<std::uint8_t> test_each(std::size_t count, const Test& test) {
  std::vector<std::uint8_t> passes(count);
  parallel_for(count, 1 << 13, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) passes[i] = test(i);
  });
  return passes;
}

}  // namespace

Locator::Locator(const Plane& points, const Polygon& polygon) : points_(points) {
  const std::vector<Halfplane>& edges = polygon.edges();
  const auto run = [&](std::size_t i) {
    return points.x().difference(edges[i].along.second, edges[i].along.first);
  };
  interruptible_for(edges.size(), [&](std::size_t i) {
    if (run(i) == 0) upright_.push_back(edges[i]);
    if (run(i) > 0) add(lower_, edges[i], polygon.start_of(i));
    const std::size_t back = edges.size() - 1 - i;
    if (run(back) < 0) add(upper_, edges[back], polygon.start_of((back + 1) % edges.size()));
  });
}

void Locator::add(Chain& chain, const Halfplane& edge, const Corner& corner) const {
  const double offset = estimate_ratio(
      [&](auto as) {
        const Terms terms(points_, as);
        return terms.along(points_.x(), corner.in.along) * terms.advance(corner);
      },
      [&](auto as) { return Terms(points_, as).weight(corner); });
  const Bounded x = AsBounded{}(points_.x()[corner.in.through]) +
                    Bounded{offset, 4 * kEstimateAccuracy * std::abs(offset) + Bounded::kUnderflow};
  chain.edges.push_back(edge);
  chain.corners.push_back(corner);
  chain.least.push_back(x.value - 2 * x.error);
  chain.greatest.push_back(x.value + 2 * x.error);
}

// Past its ends a chain is extended, so that the two chains alone shut out all but what lies
// beyond an upright edge.
bool Locator::admits(const Chain& chain, const Point& point) const {
  const double x = point.x.numerator.rounded;
  std::size_t edge =
      last_passed(chain.edges.size(), [&](std::size_t i) { return chain.greatest[i] < x; });
  const bool is_sure =
      point.x.is_double() && (edge + 1 == chain.edges.size() || x < chain.least[edge + 1]);
  if (!is_sure) {
    const auto is_passed = [&](const Corner& corner) {
      return sign_of([&](auto as) {
               const Terms terms(points_, as);
               return as(point.x.numerator) * terms.weight(corner) -
                      as(point.x.denominator) * terms.coordinate(points_.x(), corner);
             }) > 0;
    };
    const auto second = chain.corners.begin() + 1;
    edge = std::partition_point(second, chain.corners.end(), is_passed) - second;
  }
  return height_of(points_, chain.edges[edge], point, 1) >= 0;
}

bool Locator::contains(const Point& point) const {
  const auto holds = [&](const Halfplane& edge) { return height_of(points_, edge, point, 1) >= 0; };
  return !lower_.edges.empty() && admits(lower_, point) && admits(upper_, point) &&
         std::ranges::all_of(upright_, holds);
}

std::vector<std::uint8_t> Locator::contains(const Queries& queries) const {
  return test_each(queries.at(0).size(), [&](Index i) { return contains(point_at(queries, i)); });
}

std::vector<std::uint8_t> Locator::contains(std::span<const Index> rows) const {
  return test_each(rows.size(), [&](Index i) { return contains(point_at(points_, rows[i])); });
}

}  // namespace leadline::regions
