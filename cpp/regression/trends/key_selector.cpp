#include "regression/trends/key_selector.hpp"

#include <cmath>
#include <cstdint>

namespace leadline::trends {
namespace {

// As `find`, but with no pass over the keys if the selection has listed all of the range.
KeyCounts find_after(const Selection& selection, const Keys& keys, KeyRange range,
                     Index* positions) {
  const auto [listed, counts] = selection.listed;
  if (counts.through == 0 || range.low < listed.low || range.high > listed.high) {
    return find(keys, range, positions);
  }
  Index below = counts.below;
  Index kept = 0;
  for (Index i = 0; i < counts.through - counts.below; ++i) {
    const float key = keys.values[positions[i]];
    positions[kept] = positions[i];
    below += key < range.low;
    kept += static_cast<Index>(key >= range.low) & static_cast<Index>(key <= range.high);
  }
  return {below, below + kept};
}

}  // namespace

KeyRange widened(KeyRange range, double slack) {
  constexpr double kTwoFloats = 0x1p-22;
  return {as_key(range.low - (kTwoFloats * std::abs(range.low) + slack)),
          as_key(range.high + (kTwoFloats * std::abs(range.high) + slack))};
}

KeyCounts find(const Keys& keys, KeyRange range, Index* positions) {
  return dispatch([&]<Isa isa> { return find_keys<isa>(keys, range, positions); });
}

float key_at(const Keys& keys, Count rank) {
  std::array<Index, kFewKeys> unused{};
  return dispatch([&]<Isa isa> { return select_keys<isa>(keys, rank, false, unused.data()); })
      .found.low;
}

double largest_magnitude(const Numbers& values) {
  double largest = 0;
  for (const double value : values.rounded()) largest = std::max(largest, std::abs(value));
  return largest;
}

bool is_tame(const Plane& points) {
  const std::span<const double> x = points.x().rounded();
  return !points.is_wide() &&
         std::max({-x.front(), x.back(), largest_magnitude(points.y())}) < 0x1p1022;
}

Keys KeySelector::room_for_keys(std::size_t size) {
  store_.resize(std::max(store_.size(), size + 2 * kKeyBlock));
  // A vector that straddles two cache lines takes twice as long to load.
  const auto misalignment = reinterpret_cast<std::uintptr_t>(store_.data()) / sizeof(float);
  keys_ = store_.data() + (padded(misalignment) - misalignment);
  return {keys_, padded(size)};
}

std::pair<std::span<Index>, Count> KeySelector::candidates(const Keys& keys, Ranks ranks,
                                                           double slack) {
  positions_.resize(std::max(positions_.size(), keys.size));
  const Selection selection = dispatch([&]<Isa isa> {
    return select_keys<isa>(keys, ranks[0], ranks[1] > ranks[0], positions_.data());
  });
  const KeyRange range = widened(selection.found, slack);
  const auto [below, through] = find_after(selection, keys, range, positions_.data());
  const bool are_all_zero = selection.found.low == 0 && selection.found.high == 0 && slack == 0;
  return {{positions_.data(), are_all_zero ? 1 : through - below}, below};
}

}  // namespace leadline::trends
