#include "regression/lad/line_search.hpp"

#include <algorithm>
#include <utility>

#include "support/job.hpp"
#include "support/random.hpp"

namespace leadline::lad {
namespace {

// Moves the crossings that pass to the front, without a branch, and returns their number.
template <class Test>
std::size_t partition(std::span<Crossing> crossings, const Test& passes) {
  std::size_t count = 0;
  for (Crossing& crossing : crossings) {
    const bool passed = passes(crossing.step);
    std::swap(crossing, crossings[count]);
    count += passed;
  }
  return count;
}

// Quickselect by weight. Returns the position of the first crossing at which the sum reaches
// `weight`, with smaller steps before it and larger ones after it.
std::size_t select(std::span<Crossing> crossings, double weight) {
  Random random(crossings.size());
  std::size_t begin = 0;
  for (std::size_t size = crossings.size(); size > 1;) {
    if (size > 10'000) checkpoint();
    const std::span<Crossing> open = crossings.subspan(begin, size);
    const double pivot = open[random.below(size)].step;
    std::size_t split = partition(open, [&](double step) { return step < pivot; });
    if (split == 0) split = partition(open, [&](double step) { return step <= pivot; });
    if (split == 0 || split == size) split = size / 2;

    double first_part = 0;
    for (const Crossing& crossing : open.first(split)) first_part += crossing.weight;
    if (first_part < weight) {
      weight -= first_part;
      begin += split;
      size -= split;
    } else {
      size = split;
    }
  }
  return begin;
}

}  // namespace

void LineSearch::narrow() {
  passed_ = crossings_.size();
  if (total_weight_ >= descent_ && !crossings_.empty()) {
    passed_ = select(crossings_, descent_);
    const double step = crossings_[passed_].step;
    limit_ = step + doubt(step);
    const std::size_t near = partition(std::span(crossings_).subspan(passed_ + 1),
                                       [&](double other) { return other <= limit_; });
    crossings_.resize(passed_ + 1 + near);
  }
  capacity_ = 2 * crossings_.size() + 32;
}

LineSearch::Result LineSearch::finish() {
  narrow();
  const std::span<const Crossing> all = crossings_;
  return {all.first(passed_), all.subspan(passed_)};
}

}  // namespace leadline::lad
