// The labellings of a permutation test.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace leadline::kernel {

// The labels as they are, and then a uniform (Fisher-Yates) shuffle of them for each seed. A
// shuffle depends on its seed alone, so neither threads nor batches change a test's result.
std::vector<std::uint8_t> labellings(std::span<const std::uint8_t> labels,
                                     std::span<const std::uint64_t> seeds);

}  // namespace leadline::kernel
