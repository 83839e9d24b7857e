#include "geometry/arrangements/bits.hpp"

#include "support/job.hpp"
#include "support/random.hpp"

namespace leadline::arrangements {

Index BitTable::insert(BitView row) {
  Index& slot = slots_[slot_of(row)];
  if (slot != kEmpty) return slot;
  slot = size_++;
  words_.insert(words_.end(), row.begin(), row.end());
  if (2 * std::size_t{size_} > slots_.size()) {
    slots_.assign(2 * slots_.size(), kEmpty);
    interruptible_for(size_, [&](Index i) { slots_[slot_of((*this)[i])] = i; });
  }
  return size_ - 1;
}

std::size_t BitTable::slot_of(BitView row) const {
  Word hash = 0;
  for (const Word word : row) hash = Random(hash ^ word).next();
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  while (slots_[slot] != kEmpty && !std::ranges::equal((*this)[slots_[slot]], row)) {
    slot = (slot + 1) & mask;
  }
  return slot;
}

}  // namespace leadline::arrangements
