// Exact sorting and selection, at the speed of floats.
//
// Items are ordered by some exact value. The caller gives `difference(item, pivot)`: an estimate
// (see staged.hpp) of the item's value minus the pivot's, times any positive factor that depends
// on the pivot alone. Items are ordered by that estimate, which settles all but runs of nearly
// equal ones. Each such run is ordered again about a pivot of its own, which magnifies it. Only
// true ties with the pivot estimate to 0, so every round makes progress.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "exact/staged.hpp"
#include "support/job.hpp"
#include "support/sorting.hpp"

namespace leadline {
namespace detail {

// Estimates that differ by 2^kNoiseBits units in the last place are in the right order.
inline constexpr int kNoiseBits = 24;
static_assert(8 * kEstimateAccuracy * 0x1p53 <= (1 << kNoiseBits));

inline constexpr std::uint64_t kKeyOfZero = std::uint64_t{1} << 63;

// An integer in the order of the doubles, with a gap around zero that no run can cross.
inline std::uint64_t ordered_key(double value) {
  constexpr std::uint64_t kGap = std::uint64_t{1} << 34;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t magnitude = bits & ~kKeyOfZero;
  const std::uint64_t distance = magnitude == 0 ? 0 : magnitude + kGap;
  const std::uint64_t flip = -(bits >> 63);
  return kKeyOfZero + ((distance ^ flip) - flip);
}

template <class Item, class Difference, class OnTie>
void sort_few(std::span<Item> items, const Difference& difference, const OnTie& on_tie) {
  std::uint32_t ties_with_previous = 0;  // one bit for each position
  for (std::size_t i = 1; i < items.size(); ++i) {
    const Item item = items[i];
    std::size_t hole = i;
    double gap = 0;
    for (; hole > 0 && (gap = difference(item, items[hole - 1])) < 0; --hole) {
      items[hole] = items[hole - 1];
    }
    items[hole] = item;
    const std::uint32_t earlier = ties_with_previous & ((1U << hole) - 1);
    ties_with_previous =
        earlier | (ties_with_previous - earlier) << 1 | (gap == 0 ? 1U << hole : 0);
  }
  while (ties_with_previous != 0) {
    const int second = std::countr_zero(ties_with_previous);
    const int others = std::countr_one(ties_with_previous >> second);
    on_tie(items.subspan(second - 1, others + 1));
    ties_with_previous &= ~0U << (second + others);
  }
}

}  // namespace detail

// Sorts in expected O(n) time for each round, and calls on_tie(span) on each group of two or more
// equal items, from first to last. It may reorder the group.
template <class Item, class Difference, class OnTie>
void sort_exactly(std::span<Item> items, const Difference& difference, const OnTie& on_tie) {
  const std::size_t size = items.size();
  if (size <= 6) return detail::sort_few(items, difference, on_tie);

  // A word holds the leading bits of a key, and the item's position in the rest.
  const int low_bits = std::max(static_cast<int>(std::bit_width(size - 1)), detail::kNoiseBits);
  const std::uint64_t low_mask = (std::uint64_t{1} << low_bits) - 1;
  const auto words = std::make_unique_for_overwrite<std::uint64_t[]>(size);
  const Item pivot = items[size / 2];
  std::uint64_t varying = 0;
  interruptible_for(size, [&](std::size_t i) {
    const std::uint64_t key = detail::ordered_key(difference(items[i], pivot));
    varying |= key ^ detail::kKeyOfZero;
    words[i] = (key & ~low_mask) | i;
  });
  if (varying == 0) return on_tie(items);

  radix_sort({words.get(), size});
  {
    const auto unsorted = std::make_unique_for_overwrite<Item[]>(size);
    std::ranges::copy(items, unsorted.get());
    interruptible_for(size, [&](std::size_t i) { items[i] = unsorted[words[i] & low_mask]; });
  }

  std::size_t begin = 0;
  interruptible_for(size, [&](std::size_t i) {
    if (i + 1 < size && (words[i + 1] >> low_bits) - (words[i] >> low_bits) <= 1) return;
    if (i > begin) {
      const auto run = items.subspan(begin, i + 1 - begin);
      if ((words[i] & ~low_mask) == detail::kKeyOfZero) {
        on_tie(run);
      } else {
        sort_exactly(run, difference, on_tie);
      }
    }
    begin = i + 1;
  });
}

template <class Item, class Difference>
void sort_exactly(std::span<Item> items, const Difference& difference) {
  sort_exactly(items, difference, [](std::span<Item>) {});
}

// Returns the group of equal items that holds the given rank (from 0), with all smaller items
// moved before it and all larger ones after it. Expected O(n) time.
template <class Item, class Difference>
std::span<Item> select_exactly(std::span<Item> items, std::size_t rank,
                               const Difference& difference) {
  const auto keys = std::make_unique_for_overwrite<double[]>(items.size());
  // Moves the items of [begin, end) whose key passes to the front, without a branch.
  const auto partition = [&](std::size_t begin, std::size_t end, auto passes) {
    for (std::size_t i = begin; i < end; ++i) {
      const bool passed = passes(keys[i]);
      std::swap(keys[i], keys[begin]);
      std::swap(items[i], items[begin]);
      begin += passed;
    }
    return begin;
  };
  while (items.size() > 1) {
    const Item pivot = items[rank];
    interruptible_for(items.size(), [&](std::size_t i) { keys[i] = difference(items[i], pivot); });
    const double nth = nth_smallest({keys.get(), items.size()}, rank);
    // Keys this far from the nth belong to values strictly on their side of the answer.
    const std::uint64_t center = detail::ordered_key(nth);
    constexpr std::uint64_t kNoise = std::uint64_t{1} << detail::kNoiseBits;
    const std::size_t begin = partition(
        0, items.size(), [&](double key) { return detail::ordered_key(key) < center - kNoise; });
    const std::size_t end = partition(begin, items.size(), [&](double key) {
      return detail::ordered_key(key) <= center + kNoise;
    });
    items = items.subspan(begin, end - begin);
    rank -= begin;
    if (nth == 0) break;
  }
  return items;
}

// The lower and the upper middle item, which are one if their number is odd.
template <class Item, class Difference>
std::pair<Item, Item> select_middle(std::span<Item> items, const Difference& difference) {
  const std::size_t upper = items.size() / 2;
  const auto equal = select_exactly(items, (items.size() - 1) / 2, difference);
  const Item lower = equal.front();
  if (&items[upper] <= &equal.back()) return {lower, lower};
  return {lower, select_exactly(items.subspan(upper), 0, difference).front()};
}

}  // namespace leadline
