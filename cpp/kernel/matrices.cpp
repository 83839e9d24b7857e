#include "kernel/matrices.hpp"

#include <algorithm>
#include <vector>

#include "kernel/panel.hpp"

namespace leadline::kernel {
namespace {

// Calls `visit<isa>(panel)` on each run of kPanelRows rows.
template <class Visit>
void for_each_panel(Rows y, double* out, const Visit& visit) {
  std::vector<double> columns(y.width * kPanelRows);
  for (std::size_t first = 0; first < y.size; first += kPanelRows) {
    const Panel panel{columns.data(), std::min(kPanelRows, y.size - first), out + first, y.size};
    for (std::size_t i = 0; i < panel.size; ++i) {
      for (std::size_t j = 0; j < y.width; ++j) columns[j * kPanelRows + i] = y[first + i][j];
    }
    dispatch([&]<Isa isa> { visit.template operator()<isa>(panel); });
  }
}

}  // namespace

void squared_distances(Rows x, Rows y, double unit, double* out) {
  for_each_panel(y, out, [&]<Isa isa>(Panel panel) { distance_panel<isa>(x, panel, unit); });
}

void gaussian_matrix(Rows x, Rows y, double bandwidth, double* out) {
  for_each_panel(y, out, [&]<Isa isa>(Panel panel) { gaussian_panel<isa>(x, panel, bandwidth); });
}

void hermite_matrix(Rows x, Rows y, std::span<const double> weights, double* out) {
  const auto d = static_cast<double>(x.width);
  std::vector<HermiteStep> steps;
  for (const double weight : weights) {
    const auto m = static_cast<double>(steps.size());
    steps.push_back({weight, 1 / (m + 1), 2 * m - 2 + d, m - 3 + d});
  }
  for_each_panel(y, out, [&]<Isa isa>(Panel panel) {
    hermite_panel<isa>(x, panel, steps.data(), steps.size());
  });
}

}  // namespace leadline::kernel
