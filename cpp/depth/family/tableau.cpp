#include "depth/family/tableau.hpp"

#include <cmath>

namespace leadline::family {
namespace {

// Requires b.is_within(1 / 2).
Bounded quotient(Bounded a, Bounded b) {
  const Bounded ratio = Bounded::rounded(a.value / b.value);
  const double spread = a.error + (std::abs(ratio.value) + ratio.error) * b.error;
  const double least = std::abs(b.value) - b.error;
  return {ratio.value, ratio.error + (spread + Bounded::kUnderflow) / least * (1 + 0x1p-48)};
}

}  // namespace

bool Tableau::pivot(std::size_t stage, std::size_t column) {
  std::size_t best = rows_;
  double largest = 0;
  for (std::size_t row = stage; row < rows_; ++row) {
    const Bounded entry = at(stage, row, column);
    if (!entry.is_within(0.5) || std::abs(entry.value) <= largest) continue;
    best = row;
    largest = std::abs(entry.value);
  }
  if (best == rows_) return false;

  const Bounded* const leading = &at(stage, best, 0);
  const double sign = std::copysign(1.0, leading[column].value);
  for (std::size_t row = 0; row < rows_; ++row) {
    Bounded* const to = &at(stage + 1, row, 0);
    if (row == stage) {
      for (std::size_t j = column + 1; j < columns_; ++j) {
        to[j] = {sign * leading[j].value, leading[j].error};
      }
      continue;
    }
    const Bounded* const from = &at(stage, row == best ? stage : row, 0);
    const Bounded factor = quotient(from[column], leading[column]);
    for (std::size_t j = column + 1; j < columns_; ++j) to[j] = from[j] - factor * leading[j];
  }
  return true;
}

}  // namespace leadline::family
