// The median and the spread of the rows in one direction, in floats.
#pragma once

#include <span>
#include <vector>

#include "depth/projection/whitening.hpp"

namespace leadline::projection {

// The floor for spreads, under which they are not to be trusted.
double least_spread(const Points& rows);

// Holds the buffers for one thread, and borrows the rows. O(n d) time for each direction.
class Gauger {
 public:
  Gauger(const Points& rows, bool is_adjusted, double floor)
      : rows_(rows), is_adjusted_(is_adjusted), least_spread_(floor), heights_(rows.stride()) {}

  Gauge operator()(const double* direction);

 private:
  // The guess, and that at the density of the heights there, affect the running time alone.
  double median_height(double guess, double density);

  const Points& rows_;
  bool is_adjusted_;
  double least_spread_;
  std::vector<double> heights_;
  std::vector<double> near_middle_;
};

// The point's offset from the median in units of the spread: negative below it.
inline double signed_score(std::span<const double> point, const double* direction, Gauge gauge) {
  double height = 0;
  for (std::size_t j = 0; j < point.size(); ++j) height += point[j] * direction[j];
  const double offset = height - gauge.median;
  return offset == 0 ? 0 : offset * (offset < 0 ? gauge.per_unit_below : gauge.per_unit_above);
}

}  // namespace leadline::projection
