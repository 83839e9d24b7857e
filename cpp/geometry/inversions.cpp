#include "geometry/inversions.hpp"

#include <algorithm>

#include "support/job.hpp"

namespace leadline {
namespace {

using detail::InversionScan;

Count run(InversionScan scan, std::span<const Index> permutation) {
  struct alignas(64) Node {
    Index totals[InversionScan::kFanout];
  };
  std::vector<std::uint64_t> seen(permutation.size() / 64 + 1);
  std::vector<std::vector<Node>> levels;
  for (std::size_t width = seen.size(); width > 1;) {
    width = (width + InversionScan::kFanout - 1) / InversionScan::kFanout;
    scan.totals[scan.levels++] = levels.emplace_back(width).front().totals;
  }
  scan.permutation = permutation.data();
  scan.seen = seen.data();

  constexpr std::size_t kStretch = 1 << 18;
  for (std::size_t begin = 0; begin < permutation.size(); begin += kStretch) {
    checkpoint();
    const std::size_t end = std::min(begin + kStretch, permutation.size());
    dispatch([&]<Isa isa> { detail::scan_inversions<isa>(scan, begin, end); });
  }
  return scan.count;
}

}  // namespace

Count count_inversions(std::span<const Index> permutation, std::span<Index> larger_before) {
  return run({.larger_before = larger_before.empty() ? nullptr : larger_before.data()},
             permutation);
}

std::vector<Pair> pick_inversions(std::span<const Index> permutation,
                                  std::span<const Count> numbers) {
  std::vector<Pair> picks(numbers.size());
  run({.next_number = numbers.data(),
       .end_of_numbers = numbers.data() + numbers.size(),
       .next_pick = picks.data()},
      permutation);
  return picks;
}

// Insertion sort undoes one inversion with each move.
std::vector<Pair> list_inversions(std::vector<Index> permutation, Count count) {
  std::vector<Pair> inversions(count);
  Pair* next = inversions.data();
  interruptible_for(permutation.size(), [&](std::size_t hole) {
    const Index value = permutation[hole];
    for (; hole > 0 && permutation[hole - 1] > value; --hole) {
      permutation[hole] = permutation[hole - 1];
      *next++ = {value, permutation[hole]};
    }
    permutation[hole] = value;
  });
  return inversions;
}

}  // namespace leadline
