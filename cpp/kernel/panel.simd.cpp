#include "kernel/panel.hpp"

#include <cstring>
#include <numbers>

#include "support/simd.hpp"

namespace leadline::kernel {
namespace {

using Doubles = Batch<double>;
constexpr std::size_t kLanes = Doubles::size;
constexpr std::size_t kVectors = kPanelRows / kLanes;

// Sets sums[v] to the sum of term(j, coordinate j) for the panel's v-th vector of rows.
template <class Term>
void sum_over_columns(const Panel& y, std::size_t width, Doubles* sums, Term term) {
  for (std::size_t v = 0; v < kVectors; ++v) sums[v] = 0.0;
  for (std::size_t j = 0; j < width; ++j) {
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectors; ++v) {
      sums[v] += term(j, Doubles::load_unaligned(y.columns + j * kPanelRows + v * kLanes));
    }
  }
}

void store_row(const Panel& y, std::size_t row, const Doubles* values) {
  double* out = y.out + row * y.stride;
  if (y.size == kPanelRows) {
    for (std::size_t v = 0; v < kVectors; ++v) values[v].store_unaligned(out + v * kLanes);
  } else {
    std::memcpy(out, values, y.size * sizeof(double));
  }
}

// Stores profile(‖x - y‖² / unit²). Differences are scaled before they are squared, lest they
// leave the range of doubles; and in two steps, since a tiny unit has no reciprocal.
template <class Profile>
void radial_panel(Rows x, const Panel& y, double unit, Profile profile) {
  const double first_unit = unit < 0x1p-1000 ? 0x1p-1000 : unit;
  const double scale = 1 / first_unit;
  const double rest = (first_unit / unit) * (first_unit / unit);
  for (std::size_t i = 0; i < x.size; ++i) {
    const double* row = x[i];
    Doubles values[kVectors];
    sum_over_columns(y, x.width, values, [&](std::size_t j, Doubles coordinate) {
      const Doubles difference = (coordinate - row[j]) * scale;
      return difference * difference;
    });
    for (Doubles& value : values) value = profile(value * rest);
    store_row(y, i, values);
  }
}

// Subnormal results would slow the products that follow.
Doubles exp_or_zero(Doubles power) {
  const Doubles least(-700.0);
  return select(power < least, Doubles(0.0), exp(max(power, least)));
}

// P_0 = π^(-d/2) e^(-s/2) underflows long before the sum does. So the recurrence starts from 1,
// and the logarithm of the missing factor is carried apart.
Doubles hermite_sum(Doubles p, Doubles s, std::size_t width, const HermiteStep* steps,
                    std::size_t count) {
  constexpr double kLogPi = 1.1447298858494002;
  // Past this the sum underflows. Within it, eight steps grow a term by less than 2^200.
  const auto is_near = s < Doubles(1e6);
  const Doubles twice_p = select(is_near, p + p, Doubles(0.0));
  const Doubles twice_s = select(is_near, s + s, Doubles(0.0));
  Doubles log_factor = (s + kLogPi * static_cast<double>(width)) * -0.5;
  Doubles terms[] = {1.0, 0.0, 0.0, 0.0};  // P_m and the three before it
  Doubles sum(0.0);
  for (std::size_t m = 0; m < count; ++m) {
    const HermiteStep& step = steps[m];
    sum += terms[0] * step.weight;
    const Doubles older =
        twice_p * terms[2] + (step.one_back - twice_s) * terms[1] - step.three_back * terms[3];
    terms[3] = terms[2];
    terms[2] = terms[1];
    terms[1] = terms[0];
    terms[0] = (twice_p * step.reciprocal) * terms[0] + older * step.reciprocal;
    if (m % 8 != 7) continue;
    const auto is_large = abs(terms[0]) + abs(terms[1]) > Doubles(0x1p400);
    if (none(is_large)) continue;
    const Doubles shrink = select(is_large, Doubles(0x1p-400), Doubles(1.0));
    for (Doubles& term : terms) term *= shrink;
    sum *= shrink;
    log_factor += select(is_large, Doubles(400 * std::numbers::ln2), Doubles(0.0));
  }
  const Doubles root = exp_or_zero(log_factor * 0.5);
  return sum * root * root;
}

}  // namespace

template <>
LEADLINE_KERNEL void distance_panel<kIsa>(Rows x, Panel y, double unit) {
  radial_panel(x, y, unit, [](Doubles square) { return square; });
}

template <>
LEADLINE_KERNEL void gaussian_panel<kIsa>(Rows x, Panel y, double bandwidth) {
  radial_panel(x, y, bandwidth, [](Doubles square) { return exp_or_zero(square * -0.5); });
}

template <>
LEADLINE_KERNEL void hermite_panel<kIsa>(Rows x, Panel y, const HermiteStep* steps,
                                         std::size_t count) {
  Doubles norms[kVectors];
  sum_over_columns(y, x.width, norms, [](std::size_t, Doubles value) { return value * value; });
  for (std::size_t i = 0; i < x.size; ++i) {
    const double* row = x[i];
    double norm = 0;
    for (std::size_t j = 0; j < x.width; ++j) norm += row[j] * row[j];
    Doubles values[kVectors];
    sum_over_columns(y, x.width, values,
                     [&](std::size_t j, Doubles coordinate) { return coordinate * row[j]; });
    for (std::size_t v = 0; v < kVectors; ++v) {
      values[v] = hermite_sum(values[v], norms[v] + norm, x.width, steps, count);
    }
    store_row(y, i, values);
  }
}

}  // namespace leadline::kernel
