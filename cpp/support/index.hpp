#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

namespace leadline {

// A row, or a position among rows. Half the width of size_t, since orders fill most of our memory.
using Index = std::uint32_t;

// A number of pairs of rows.
using Count = std::uint64_t;

inline constexpr std::size_t kMaxRows = (std::size_t{1} << 31) - 1;

// 0, 1, ..., size - 1.
inline std::vector<Index> identity_order(std::size_t size) {
  std::vector<Index> order(size);
  std::iota(order.begin(), order.end(), Index{0});
  return order;
}

// The position of each index in `order`, a permutation.
inline std::vector<Index> positions_in(const std::vector<Index>& order) {
  std::vector<Index> positions(order.size());
  for (Index i = 0; i < order.size(); ++i) positions[order[i]] = i;
  return positions;
}

constexpr Count pairs_among(Count size) { return size * (size - 1) / 2; }

}  // namespace leadline
