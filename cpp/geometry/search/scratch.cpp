#include "geometry/search/scratch.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

namespace leadline::search {
namespace {

constexpr std::size_t kLeastPooled = 1 << 13;  // bytes
constexpr std::align_val_t kAlignment{64};     // so that no vector load spans two cache lines
constexpr std::size_t kMostBlocks = 128;

thread_local ScratchPool* current_pool = nullptr;

}  // namespace

ScratchPool::ScratchPool() {
  free_.reserve(kMostBlocks);
  enclosing_ = std::exchange(current_pool, this);
}

ScratchPool::~ScratchPool() {
  current_pool = enclosing_;
  for (const Block& block : free_) ::operator delete(block.memory, kAlignment);
}

void* ScratchPool::acquire(std::size_t& bytes) {
  if (bytes >= kLeastPooled && current_pool) {
    bytes = std::bit_ceil(bytes);
    std::vector<Block>& blocks = current_pool->free_;
    if (const auto found = std::ranges::find(blocks, bytes, &Block::bytes); found != blocks.end()) {
      void* const memory = found->memory;
      blocks.erase(found);
      return memory;
    }
  }
  return ::operator new(bytes, kAlignment);
}

void ScratchPool::Release::operator()(void* memory) const noexcept {
  if (bytes >= kLeastPooled && current_pool && current_pool->free_.size() < kMostBlocks) {
    current_pool->free_.push_back({memory, bytes});
  } else {
    ::operator delete(memory, kAlignment);
  }
}

}  // namespace leadline::search
