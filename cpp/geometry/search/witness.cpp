#include "geometry/search/witness.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/random.hpp"

namespace leadline::search {

std::vector<float> heights_along(const Rows& rows, const Direction& direction) {
  std::vector<double> rounded(direction.size());
  round_direction(direction, rounded.data());
  const std::vector<float> rough(rounded.begin(), rounded.end());
  std::vector<float> heights(rows.stride);
  dispatch([&]<Isa isa> { measure_heights<isa>(rows, rough.data(), heights.data()); });
  return heights;
}

Direction as_integers(std::span<const float> direction) {
  Direction whole;
  for (const double value : direction)
    whole.emplace_back(std::llrint(std::ldexp(value, Rows::kLeewayBits + 12)));
  return whole;
}

Halfspace halfspace_near(const Frame& frame, Direction direction) {
  const Rows& rows = frame.rows();
  const std::vector<float> heights = heights_along(rows, direction);
  Count surely_inside = 0;
  Bundle doubtful;
  interruptible_for(rows.size, [&](std::size_t i) {
    surely_inside += rows.weights[i] * Count{heights[i] > rows.margin()};
    if (std::abs(heights[i]) > rows.margin()) return;
    checkpoint();
    doubtful.add(frame.exact(rows.names[i]), rows.weights[i]);
  });
  if (doubtful.vectors.empty()) return {surely_inside, std::move(direction)};

  // Each tilt leaves few of the rows on the boundary there, and brings none back. Each is at most
  // half the last, so that together they stay within the leeway.
  int bits = Rows::kLeewayBits + 2;
  for (Random random;; checkpoint()) {
    Count weight = surely_inside;
    bool is_clear = true;
    for (std::size_t i = 0; i < doubtful.vectors.size(); ++i) {
      const int side = dot(direction, doubtful.vectors[i]).sign();
      if (side > 0) weight += doubtful.weights[i];
      is_clear = is_clear && side != 0;
    }
    if (is_clear) return {weight, std::move(direction)};
    Direction toward;
    while (toward.size() < direction.size()) toward.emplace_back(random.below(1024));
    direction = tilted(std::move(direction), toward, doubtful.vectors, bits++);
  }
}

}  // namespace leadline::search
