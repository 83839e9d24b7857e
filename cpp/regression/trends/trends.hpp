// A line or a test for each series of a cube, against one column x.
//
// Short series list their slopes (short_series.hpp) or some of them (band.hpp); others use the
// slab. Each coefficient is the double nearest to its exact value, in the user's units. A series
// without two distinct x gets NaN. Beside the results, each thread holds one series at a time.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "regression/trends/cube.hpp"

namespace leadline::trends {

// The steps of the cube's last axis that take part, with the x of each.
struct Timeline {
  const Column& x;
  std::span<const Index> steps;
};

// Each field has a value for each series. The first counts the series' values, and the others are
// as given below.
using Fields = std::vector<std::vector<double>>;

// Slope and intercept; then, if there is a normal quantile, the ends of Sen's interval.
Fields theil_sen(Timeline timeline, const Cube& y, std::optional<double> normal_quantile);

// Slope and intercept.
Fields repeated_median(Timeline timeline, const Cube& y);

// The fields of a KendallTest.
Fields mann_kendall(Timeline timeline, const Cube& y);

}  // namespace leadline::trends
