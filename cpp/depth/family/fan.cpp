#include "depth/family/fan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "geometry/radial_order.hpp"
#include "support/job.hpp"
#include "support/sorting.hpp"

namespace leadline::family {

Fan::ExactSweep Fan::sweep_of(std::function<Direction(Index)> exact) {
  return [exact = std::move(exact)](std::span<Index> run, const OnLine& on_line) {
    Numbers x;
    Numbers y;
    for (const Index i : run) {
      checkpoint();
      const Direction vector = exact(i);
      const int exponent = -std::max(vector[0].bit_width(), vector[1].bit_width());
      x.push_back(Dyadic{vector[0], exponent});
      y.push_back(Dyadic{vector[1], exponent});
    }
    const Plane vectors(std::move(x), std::move(y));
    std::vector<Index> order = identity_order(run.size());
    std::vector<Index> members;
    RadialOrder(vectors, {}, {}).sweep(order, [&](std::span<Index> line) {
      members.clear();
      for (const Index position : line) members.push_back(run[position]);
      on_line(members);
    });
  };
}

int Fan::shift_for(std::size_t size) {
  return std::max(static_cast<int>(std::bit_width(size)) + 1, 20);
}

// The keys are about 2^(63 - shift) y / (|x| + |y|), and two such fractions differ by 1 / length².
bool Fan::separates(std::size_t size, double length) {
  return length * length <= std::ldexp(1.0, 62 - shift_for(size));
}

void Fan::sort(const Spokes& spokes, double accuracy, const ExactSweep& sweep_exactly) {
  shift_ = shift_for(spokes.size);
  words_.resize(padded(spokes.size));
  is_backward_.resize(spokes.size);
  const bool is_sound =
      dispatch([&]<Isa isa> { return find_slope_words<isa>(spokes, shift_, words_.data()); });
  const std::span words(words_.data(), spokes.size);
  radix_sort(words);
  size_ = spokes.size;
  while (size_ > 0 && words[size_ - 1] == kZeroSpoke) --size_;
  if (!is_sound) return settle(words.first(size_), sweep_exactly);
  if (accuracy == 0) return;

  const auto noise = static_cast<std::uint64_t>(std::ldexp(8 * accuracy, 63 - shift_)) + 2;
  const auto is_near_next = [&, shift = shift_, size = size_](std::size_t i) {
    return i + 1 < size && (words[i + 1] >> shift) - (words[i] >> shift) <= noise;
  };
  for (std::size_t i = 0; i < size_; ++i) {
    if (!is_near_next(i)) continue;
    const std::size_t begin = i;
    while (is_near_next(i)) ++i;
    settle(words.subspan(begin, i + 1 - begin), sweep_exactly);
  }
}

// Lines take the run's first key and that plus 1 in turn. The next run is further off than that.
void Fan::settle(std::span<std::uint64_t> run, const ExactSweep& sweep_exactly) {
  if (run.empty()) return;
  run_.clear();
  for (const std::uint64_t word : run) {
    run_.push_back(vector_of(word));
    is_backward_[run_.back()] = word & 1;
  }
  struct {
    std::uint64_t* word;
    std::uint64_t key;
    std::uint64_t parity = 0;
  } next{run.data(), run.front() >> shift_};
  sweep_exactly(run_, [this, &next](std::span<Index> line) {
    for (const Index vector : line) {
      *next.word++ = (next.key + next.parity) << shift_ | Count{vector} << 1 | is_backward_[vector];
    }
    next.parity ^= 1;
  });
}

}  // namespace leadline::family
