// The inversions of a permutation: the pairs of values that stand in falling order.
//
// The values seen so far are kept in a bit set under a 16-ary tree of running totals, so that
// inserting or ranking one is a vector addition for each level: O(n log n / log 16) in all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/plane.hpp"
#include "support/dispatch.hpp"
#include "support/index.hpp"

namespace leadline {

// If given room, also writes for each position the number of larger values before it.
Count count_inversions(std::span<const Index> permutation, std::span<Index> larger_before = {});

// The inversions with the given numbers, as (smaller value, larger value). The numbers must rise,
// and lie below the count.
std::vector<Pair> pick_inversions(std::span<const Index> permutation,
                                  std::span<const Count> numbers);

// All `count` of them, in O(n + count) time.
std::vector<Pair> list_inversions(std::vector<Index> permutation, Count count);

namespace detail {

struct InversionScan {
  static constexpr int kFanout = 16;
  static constexpr int kMaxLevels = 7;

  const Index* permutation = nullptr;
  std::uint64_t* seen = nullptr;
  // Lowest level first. An entry counts the values seen under the siblings to its left.
  Index* totals[kMaxLevels] = {};
  int levels = 0;

  Count count = 0;
  Index* larger_before = nullptr;
  const Count* next_number = nullptr;
  const Count* end_of_numbers = nullptr;
  Pair* next_pick = nullptr;
};

template <Isa>
void scan_inversions(InversionScan& scan, std::size_t begin, std::size_t end);

}  // namespace detail
}  // namespace leadline
