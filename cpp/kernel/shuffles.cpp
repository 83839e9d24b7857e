#include "kernel/shuffles.hpp"

#include <utility>

#include "support/job.hpp"
#include "support/random.hpp"

namespace leadline::kernel {

std::vector<std::uint8_t> labellings(std::span<const std::uint8_t> labels,
                                     std::span<const std::uint64_t> seeds) {
  const std::size_t size = labels.size();
  std::vector<std::uint8_t> result;
  result.reserve(size * (seeds.size() + 1));
  for (std::size_t k = 0; k <= seeds.size(); ++k) {
    checkpoint();
    result.insert(result.end(), labels.begin(), labels.end());
  }
  parallel_for(seeds.size(), (1 << 20) / (size + 1) + 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      std::uint8_t* row = result.data() + (k + 1) * size;
      Random random(seeds[k]);
      for (std::size_t i = 1; i < size; ++i) std::swap(row[i], row[random.below(i + 1)]);
    }
  });
  return result;
}

}  // namespace leadline::kernel
