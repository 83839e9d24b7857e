// Gauss-Jordan elimination in floats with error bounds, one pivot at a time, keeping each stage.
//
// Invariant: after k pivots, row i < k holds each later column's coefficient of the i-th pivot
// column, times a positive factor. The other rows are 0 on columns that the pivots span.
#pragma once

#include <cstddef>
#include <vector>

#include "exact/bounded.hpp"

namespace leadline::family {

class Tableau {
 public:
  Tableau(std::size_t rows, std::size_t columns)
      : rows_(rows), columns_(columns), entries_((rows + 1) * rows * columns) {}

  // After `stage` pivots. The caller fills stage 0.
  Bounded& at(std::size_t stage, std::size_t row, std::size_t column) {
    return entries_[(stage * rows_ + row) * columns_ + column];
  }

  // Makes the next stage, for the columns after this one. Fails if floats cannot show the column to
  // be independent of the earlier pivots.
  bool pivot(std::size_t stage, std::size_t column);

 private:
  std::size_t rows_;
  std::size_t columns_;
  std::vector<Bounded> entries_;
};

}  // namespace leadline::family
