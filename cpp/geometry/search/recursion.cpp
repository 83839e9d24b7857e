#include "geometry/search/recursion.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "geometry/radial_order.hpp"

namespace leadline::search {
namespace {

Plane as_plane(const std::vector<Direction>& vectors) {
  Numbers x;
  Numbers y;
  for (const Direction& vector : vectors) {
    const int exponent = -bit_width(vector);
    x.push_back(Dyadic{vector[0], exponent});
    y.push_back(Dyadic{vector[1], exponent});
  }
  return {std::move(x), std::move(y)};
}

std::optional<Halfspace> lightest_halfplane(const Bundle& bundle, Count ceiling) {
  const Plane plane = as_plane(bundle.vectors);
  const RadialOrder order(plane, {}, {});
  std::vector<Index> points = identity_order(plane.size());
  Count total = 0;
  Count on_left = 0;
  for (const Index point : points) {
    total += bundle.weights[point];
    if (order.side(point) > 0) on_left += bundle.weights[point];
  }

  std::optional<std::pair<Index, int>> best;  // the line just passed, and the ray to be left of
  order.sweep(points, [&](std::span<Index> line) {
    for (const Index point : line) on_left -= order.side(point) * Count{bundle.weights[point]};
    const Count lighter = std::min(on_left, total - on_left);
    if (lighter >= ceiling) return;
    ceiling = lighter;
    best = {line[0], lighter == on_left ? order.side(line[0]) : -order.side(line[0])};
  });
  if (!best) return std::nullopt;
  const Integer x = bundle.vectors[best->first][0] * best->second;
  const Integer y = bundle.vectors[best->first][1] * best->second;
  return Halfspace{ceiling, tilted({-y, x}, {-x, -y}, bundle.vectors)};
}

// A bundle seen along one of its vectors: one step of fraction-free elimination.
class Projection {
 public:
  // Marks the vectors parallel to the pivot as tried.
  Projection(const Bundle& bundle, std::size_t pivot, const Integer& divisor,
             std::vector<bool>& is_tried)
      : bundle_(bundle), along_(bundle.vectors[pivot]) {
    while (along_[axis_].sign() == 0) ++axis_;
    if (along_[axis_].sign() < 0) {
      for (Integer& value : along_) value = -value;
    }
    image_.dimension = bundle.dimension - 1;
    const auto add = [&](std::size_t i) {
      const Direction& vector = bundle.vectors[i];
      Direction projected = project(vector, divisor);
      if (!is_zero(projected)) return image_.add(std::move(projected), bundle.weights[i]);
      (vector[axis_].sign() > 0 ? ahead_ : behind_) += bundle.weights[i];
      is_tried[i] = true;
    };
    // The later pivots go first.
    const std::size_t size = bundle.vectors.size();
    interruptible_for(size, [&](std::size_t k) {
      add((pivot + k) % size);
      if (pivot + k < bundle.pivots) image_.pivots = image_.vectors.size();
    });
  }

  const Bundle& image() const { return image_; }
  const Integer& divisor() const { return along_[axis_]; }
  Count lighter_ray() const { return std::min(ahead_, behind_); }

  Halfspace lift(const Halfspace& in_image) const {
    Direction normal(bundle_.dimension);
    for (std::size_t j = 0, k = 0; j < normal.size(); ++j) {
      if (j == axis_) continue;
      normal[j] = along_[axis_] * in_image.direction[k];
      normal[axis_] -= along_[j] * in_image.direction[k++];
    }
    Direction toward(normal.size());
    toward[axis_] = ahead_ <= behind_ ? 1 : -1;
    return {in_image.weight + lighter_ray(), tilted(std::move(normal), toward, bundle_.vectors)};
  }

 private:
  Direction project(const Direction& vector, const Integer& divisor) const {
    Direction projected;
    projected.reserve(image_.dimension);
    for (std::size_t j = 0; j < vector.size(); ++j) {
      if (j == axis_) continue;
      projected.push_back((along_[axis_] * vector[j] - vector[axis_] * along_[j]) / divisor);
    }
    return projected;
  }

  const Bundle& bundle_;
  Direction along_;
  std::size_t axis_ = 0;  // the coordinate that is eliminated; along_ is positive there
  Count ahead_ = 0;
  Count behind_ = 0;
  Bundle image_;
};

std::optional<Halfspace> lightest(const Bundle& bundle, Count ceiling, const Integer& divisor,
                                  const Deadline& deadline) {
  if (ceiling == 0) return std::nullopt;
  if (bundle.vectors.empty()) return Halfspace{0, Direction(bundle.dimension)};
  if (bundle.dimension == 2) return lightest_halfplane(bundle, ceiling);
  std::optional<Halfspace> best;
  const std::size_t pivots = bundle.dimension == 1 ? 1 : bundle.pivots;
  std::vector<bool> is_tried(bundle.vectors.size());
  Progress progress(static_cast<double>(pivots));
  for (std::size_t pivot = 0; pivot < pivots && ceiling > 0; ++pivot, progress.advance()) {
    if (is_tried[pivot]) continue;
    deadline.check();
    const Projection projection(bundle, pivot, divisor, is_tried);
    if (projection.lighter_ray() >= ceiling) continue;
    if (const auto found = lightest(projection.image(), ceiling - projection.lighter_ray(),
                                    projection.divisor(), deadline)) {
      best = projection.lift(*found);
      ceiling = best->weight;
    }
  }
  return best;
}

}  // namespace

std::optional<Halfspace> lightest_by_recursion(const Bundle& bundle, Count ceiling,
                                               const Deadline& deadline) {
  return lightest(bundle, ceiling, 1, deadline);
}

Halfspace lightest_by_recursion(const Vectors& vectors) {
  Bundle bundle;
  bundle.dimension = vectors.dimension;
  Count at_origin = 0;
  interruptible_for(vectors.size(), [&](std::size_t i) {
    Direction vector = vectors.exact(i);
    if (is_zero(vector)) {
      at_origin += vectors.weights[i];
    } else {
      bundle.add(std::move(vector), vectors.weights[i]);
    }
  });
  bundle.pivots = bundle.vectors.size();
  Halfspace best = *lightest_by_recursion(bundle, ~Count{0}, Deadline());
  if (bundle.vectors.empty()) best.direction[0] = 1;
  best.weight += at_origin;
  return best;
}

double recursion_steps(std::size_t size, std::size_t dimension) {
  double flats = 1;
  double steps = static_cast<double>(size);
  for (std::size_t k = 1; k + 2 <= dimension && k <= size; ++k) {
    flats *= static_cast<double>(size - k + 1) / static_cast<double>(k);
    steps += flats * static_cast<double>(size);
  }
  return steps;
}

Direction tilted(Direction direction, const Direction& toward, std::span<const Direction> vectors,
                 int bits) {
  int shift = bit_width(toward) - bit_width(direction) + 1 + bits;
  for (const Direction& vector : vectors) {
    const Integer height = dot(direction, vector);
    const Integer change = dot(toward, vector);
    if (height.sign() * change.sign() >= 0) continue;
    shift = std::max(shift, change.bit_width() - height.bit_width() + 2);
  }
  for (std::size_t j = 0; j < direction.size(); ++j) {
    direction[j] = (direction[j] << std::max(shift, 0)) + (toward[j] << std::max(-shift, 0));
  }
  return direction;
}

}  // namespace leadline::search
