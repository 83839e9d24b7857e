#include "geometry/search/knots.hpp"

#include <algorithm>
#include <utility>

#include "support/random.hpp"

namespace leadline::search {
namespace {

// Past these the search goes on without learning.
constexpr std::size_t kMostRows = 1 << 21;
constexpr std::size_t kMostMet = 1 << 18;

}  // namespace

bool Knots::is_new(const Rows& rows) {
  if (rows_held_ > kMostRows || met_.size() > kMostMet) return false;
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < rows.size; ++i) hash += Random(rows.names[i]).next();
  return met_.insert(hash).second;
}

void Knots::add(const Rows& rows, Index least_weight) {
  Knot knot{{}, {}, least_weight, {}};
  const Rows copy = knot.rows = knot.memory.allocate(rows.dimension, rows.size);
  for (std::size_t j = 0; j < rows.dimension; ++j) {
    std::copy_n(rows.coordinates + j * rows.stride, padded(rows.size),
                copy.coordinates + j * copy.stride);
  }
  std::copy_n(rows.weights, padded(rows.size), copy.weights);
  for (std::size_t i = 0; i < rows.size; ++i)
    knot.signature.set(rows.names[i] % knot.signature.size());
  rows_held_ += copy.stride;
  knots_.push_back(std::move(knot));
}

Index Knots::extra_weight(Box box, Live& live) {
  if (knots_.empty()) return 0;
  stack_.resize(live.end);
  Signature used;
  Index together = 0;
  Index alone = 0;
  const auto weigh = [&](Index number) {
    const Knot& knot = knots_[number];
    const Index inside = dispatch([&]<Isa isa> { return weigh_inside<isa>(knot.rows, box); });
    if (inside >= knot.least_weight) return;
    stack_.push_back(number);
    alone = std::max(alone, knot.least_weight - inside);
    if ((used & knot.signature).any()) return;
    used |= knot.signature;
    together += knot.least_weight - inside;
  };
  for (std::size_t i = live.begin; i < live.end; ++i) weigh(stack_[i]);
  for (std::size_t number = live.known; number < knots_.size(); ++number) weigh(number);
  live = {live.end, stack_.size(), knots_.size()};
  return std::max(alone, together);
}

}  // namespace leadline::search
