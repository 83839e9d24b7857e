// Tiles of kernel matrices. Python multiplies them by labels, with BLAS.
//
// Distances come from differences of coordinates, never from ‖x‖² + ‖y‖² - 2x·y, so an offset
// costs no accuracy. Each entry depends on its two rows alone, and not on their order or their
// places in a tile: repeated rows tie exactly.
//
// Each function writes x.size × y.size values to `out`, row by row, in O(width) time for each.
#pragma once

#include <cstddef>
#include <span>

namespace leadline::kernel {

// Finite values, row by row.
struct Rows {
  const double* values;
  std::size_t size;
  std::size_t width;

  const double* operator[](std::size_t row) const { return values + row * width; }
};

// ‖x - y‖² / unit², for any positive unit. Infinite where that overflows.
void squared_distances(Rows x, Rows y, double unit, double* out);

// exp(-‖x - y‖² / (2 bandwidth²)), or 0 where that is below e⁻⁷⁰⁰.
void gaussian_matrix(Rows x, Rows y, double bandwidth, double* out);

// Σ weights[m] P_m(x, y), where P_m projects on the Hermite functions of total degree m (Mhaskar,
// Cheng and Cloninger 2019). Differentiating Mehler's formula for Σ wᵐ P_m gives a recurrence in
// p = x·y and s = ‖x‖² + ‖y‖², so each weight adds O(1) time in any dimension d:
//
//   (m + 1) P_(m+1) = 2p (P_m + P_(m-2)) + (2m - 2 + d - 2s) P_(m-1) - (m - 3 + d) P_(m-3).
//
// Requires at most 1,024 weights.
void hermite_matrix(Rows x, Rows y, std::span<const double> weights, double* out);

}  // namespace leadline::kernel
