// The vector loops behind matrices.hpp. Each compares all rows of x with one panel of y.
#pragma once

#include <cstddef>

#include "kernel/matrices.hpp"
#include "support/dispatch.hpp"

namespace leadline::kernel {

inline constexpr std::size_t kPanelRows = 32;

struct Panel {
  // Column by column, each padded to kPanelRows.
  const double* columns;
  std::size_t size;
  // The values for row i of x go to out + i * stride.
  double* out;
  std::size_t stride;
};

// One step of the recurrence, from P_m.
struct HermiteStep {
  double weight;
  double reciprocal;  // 1 / (m + 1)
  double one_back;    // 2m - 2 + d
  double three_back;  // m - 3 + d
};

template <Isa>
void distance_panel(Rows x, Panel y, double unit);

template <Isa>
void gaussian_panel(Rows x, Panel y, double bandwidth);

template <Isa>
void hermite_panel(Rows x, Panel y, const HermiteStep* steps, std::size_t count);

}  // namespace leadline::kernel
