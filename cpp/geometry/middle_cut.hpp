#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "geometry/sign_bits.hpp"

namespace leadline {

// Of up to 64 hyperplanes that cross a polytope, one that halves it well, whatever its shape: the
// middle one of those between the two corners that most of them separate. Any answer is valid, so
// floats suffice. `above` has for each corner the hyperplanes with value(corner, hyperplane) > 0.
template <class Value>
std::size_t middle_cut(std::span<const RowBits> above, const Value& value) {
  std::size_t from = 0;
  std::size_t to = 0;
  int most = 0;
  for (std::size_t a = 0; a < above.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (const int between = std::popcount(above[a] ^ above[b]); between > most) {
        most = between;
        from = a;
        to = b;
      }
    }
  }

  struct Crossing {
    double position;
    std::size_t hyperplane;
  };
  std::array<Crossing, kRowsInWord> crossings;
  auto end = crossings.begin();
  for (RowBits between = above[from] ^ above[to]; between != 0; between &= between - 1) {
    const std::size_t i = std::countr_zero(between);
    const double position = std::abs(value(from, i) / value(to, i));
    *end++ = {std::isnan(position) ? 0 : position, i};
  }
  if (end == crossings.begin()) return 0;
  const auto middle = crossings.begin() + (end - crossings.begin()) / 2;
  std::nth_element(crossings.begin(), middle, end, [](const Crossing& a, const Crossing& b) {
    return std::pair(a.position, a.hyperplane) < std::pair(b.position, b.hyperplane);
  });
  return middle->hyperplane;
}

}  // namespace leadline
