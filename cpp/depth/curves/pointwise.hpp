// A statistic of curves at each of their times, with the times spread over the threads.
//
// A table of curves has a row for each curve and, time after time, a column for each channel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "exact/column.hpp"

namespace leadline::curves {

enum class Statistic : std::uint8_t {
  halfspace_depth,
  simplicial_depth,  // requires more curves than channels
  spatial_depth,
  outlyingness,
  adjusted_outlyingness,
  bagdistance,  // of one or two channels
};

// A row for each time, with a value for each query. No queries stand for the table's own rows.
// Where directions are sampled, all times share the seed.
std::vector<double> pointwise(Statistic statistic, const Table& table, const Queries* queries,
                              std::size_t channels, std::uint64_t seed);

}  // namespace leadline::curves
