// Sets of hyperplanes as rows of bits, and a table that numbers such rows.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "support/index.hpp"

namespace leadline::arrangements {

using Word = std::uint64_t;
using Bits = std::vector<Word>;
using BitView = std::span<const Word>;

constexpr std::size_t words_for(std::size_t bits) { return (bits + 63) / 64; }

inline bool has(BitView bits, Index i) { return (bits[i / 64] >> (i % 64) & 1) != 0; }
inline void put(Bits& bits, Index i, bool value = true) { bits[i / 64] |= Word{value} << (i % 64); }

template <class Visit>
void for_each_member(BitView bits, const Visit& visit) {
  for (std::size_t w = 0; w < bits.size(); ++w) {
    for (Word rest = bits[w]; rest != 0; rest &= rest - 1) {
      visit(static_cast<Index>(64 * w + std::countr_zero(rest)));
    }
  }
}

inline Index count_members(BitView bits) {
  Index count = 0;
  for (const Word word : bits) count += std::popcount(word);
  return count;
}

// The least member of `larger` that `smaller` lacks. There must be one.
inline Index first_beyond(BitView larger, BitView smaller) {
  std::size_t w = 0;
  while ((larger[w] & ~smaller[w]) == 0) ++w;
  return static_cast<Index>(64 * w + std::countr_zero(larger[w] & ~smaller[w]));
}

// Distinct rows of one width, numbered as they arrive. Open addressing.
class BitTable {
 public:
  explicit BitTable(std::size_t width) : width_(width), slots_(8, kEmpty) {}

  Index size() const { return size_; }
  BitView operator[](Index i) const { return {words_.data() + i * width_, width_}; }

  std::optional<Index> find(BitView row) const {
    const Index found = slots_[slot_of(row)];
    return found == kEmpty ? std::nullopt : std::optional(found);
  }

  // The row's number, which is size() - 1 if it is new.
  Index insert(BitView row);

 private:
  static constexpr Index kEmpty = ~Index{0};

  std::size_t slot_of(BitView row) const;

  std::size_t width_;
  Index size_ = 0;
  Bits words_;
  std::vector<Index> slots_;  // a power of two, at most half full
};

}  // namespace leadline::arrangements
