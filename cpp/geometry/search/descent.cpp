#include "geometry/search/descent.hpp"

#include <cmath>
#include <numeric>

#include "geometry/search/cost.hpp"
#include "support/random.hpp"

namespace leadline::search {
namespace {

using Floats = std::vector<float>;

float inner(const Floats& a, const Floats& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

bool normalize(Floats& vector) {
  const float length = std::sqrt(inner(vector, vector));
  if (!(length > 1e-15F)) return false;
  for (float& value : vector) value = std::clamp(value / length, -1.0F, 1.0F);
  return true;
}

// Adds noise of about this length to a unit vector.
void shake(Floats& direction, float length, Random& random) {
  const float size = length * std::sqrt(12 / static_cast<float>(direction.size()));
  do {
    for (float& value : direction) value += size * static_cast<float>(random.uniform() - 0.5);
  } while (!normalize(direction));
}

}  // namespace

void descend(State& state, unsigned attempt) {
  const Rows& rows = state.frame.rows();
  const std::size_t d = rows.dimension;
  const auto heights = ScratchPool::allocate<float>(rows.stride);
  Floats direction(d);
  Floats gradient(d);
  const auto find_gradient = [&](float width) {
    dispatch([&]<Isa isa> { smoothed_gradient<isa>(rows, width, heights.get(), gradient.data()); });
  };

  Random random(attempt);
  float angle = 0.7F;
  if (attempt == 0) {
    std::fill_n(heights.get(), rows.stride, 0.0F);
    find_gradient(1);
    for (std::size_t j = 0; j < d; ++j) direction[j] = -gradient[j];
  } else {
    direction = state.record.rough();
    angle *= static_cast<float>(0.2 + random.uniform());
  }
  normalize(direction);
  shake(direction, attempt == 0 ? 0.01F : angle, random);

  const std::size_t steps = static_cast<std::size_t>(descent_steps(d));
  const float cooling = std::pow(0.02F, 1 / static_cast<float>(steps));
  const float typical_height = 1.25F / static_cast<float>(d);
  for (std::size_t step = 1;; ++step, angle *= cooling) {
    const Index weight = dispatch(
        [&]<Isa isa> { return measure_heights<isa>(rows, direction.data(), heights.get()); });
    state.record.offer(weight, direction);
    if (step == steps || state.record.goal() == 0) return;
    if (step * rows.size > 4096) state.context.deadline.check();

    find_gradient(typical_height * angle);
    const float along = inner(gradient, direction);
    for (std::size_t j = 0; j < d; ++j) gradient[j] -= along * direction[j];
    if (!normalize(gradient)) return;
    for (std::size_t j = 0; j < d; ++j) direction[j] -= 0.5F * angle * gradient[j];
    normalize(direction);
  }
}

}  // namespace leadline::search
