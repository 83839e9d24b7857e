// Uninitialized arrays whose memory a run of searches can reuse. Otherwise large ones go back to
// the system after each search, and faulting them in again takes as long as the search itself.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace leadline::search {

// While one lives, the scratch arrays that its thread frees are kept for the next.
class ScratchPool {
 public:
  ScratchPool();
  ~ScratchPool();
  ScratchPool(const ScratchPool&) = delete;
  ScratchPool& operator=(const ScratchPool&) = delete;

  struct Release {
    std::size_t bytes;
    void operator()(void* memory) const noexcept;
  };

  template <class T>
  static std::unique_ptr<T[], Release> allocate(std::size_t count) {
    std::size_t bytes = count * sizeof(T);
    T* const memory = static_cast<T*>(acquire(bytes));
    return {memory, Release{bytes}};
  }

 private:
  struct Block {
    void* memory;
    std::size_t bytes;
  };

  // May raise `bytes`.
  static void* acquire(std::size_t& bytes);

  std::vector<Block> free_;
  ScratchPool* enclosing_;
};

template <class T>
using Scratch = std::unique_ptr<T[], ScratchPool::Release>;

}  // namespace leadline::search
