// Arrays for vector kernels: padded, and not cleared.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace leadline::regions {

inline constexpr std::size_t kPadding = 16;

// Keeps large blocks for reuse, by any thread. The allocator would hand them back to the system,
// and fresh pages cost more than the kernels that fill them.
class BufferPool {
 public:
  using Block = std::unique_ptr<std::byte[]>;

  // For arrays of up to `size` doubles.
  explicit BufferPool(std::size_t size) : bytes_((size + kPadding) * sizeof(double)) {}

  Block take() {
    const std::scoped_lock lock(mutex_);
    if (spare_.empty()) {
      spare_.reserve(++made_);  // so that giving back cannot fail
      return std::make_unique_for_overwrite<std::byte[]>(bytes_);
    }
    Block block = std::move(spare_.back());
    spare_.pop_back();
    return block;
  }

  void give_back(Block block) {
    const std::scoped_lock lock(mutex_);
    spare_.push_back(std::move(block));
  }

 private:
  std::size_t bytes_;
  std::size_t made_ = 0;
  std::vector<Block> spare_;
  std::mutex mutex_;
};

// Must not outlive its pool, if it has one.
template <class T>
class Buffer {
 public:
  explicit Buffer(std::size_t size = 0, BufferPool* pool = nullptr) : size_(size) {
    if (size < kLarge) pool = nullptr;
    auto block = pool ? pool->take()
                      : std::make_unique_for_overwrite<std::byte[]>((size + kPadding) * sizeof(T));
    bytes_ = {block.release(), Release{pool}};
    std::fill_n(end(), kPadding, T{});
  }

  std::size_t size() const { return size_; }
  T* data() const { return reinterpret_cast<T*>(bytes_.get()); }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }
  T& operator[](std::size_t i) const { return data()[i]; }

  // A copy, outside any pool.
  Buffer first(std::size_t size) const {
    Buffer copy(size);
    std::copy_n(data(), size, copy.data());
    return copy;
  }

 private:
  static constexpr std::size_t kLarge = 1 << 12;

  struct Release {
    BufferPool* pool;

    void operator()(std::byte* bytes) const {
      BufferPool::Block block(bytes);
      if (pool) pool->give_back(std::move(block));
    }
  };

  std::unique_ptr<std::byte[], Release> bytes_;
  std::size_t size_;
};

}  // namespace leadline::regions
