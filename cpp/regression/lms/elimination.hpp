// The fits through some chosen rows, by Gaussian elimination on the columns of a Frame. Rows are
// chosen and dropped like a stack, so that subsets share the work on their common start.
#pragma once

#include <vector>

#include "exact/precise.hpp"
#include "regression/lms/frame.hpp"

namespace leadline::lms {

inline bool is_surely_nonzero(Bounded number) { return number.is_within(0.25); }

// Invariant: with d rows chosen, q - d free columns span the affine functions that vanish on them.
class Elimination {
 public:
  Elimination(const WeightedRows& rows, const Frame& frame);

  std::size_t depth() const { return depth_; }
  Index row(std::size_t level) const { return levels_[level].row; }
  const std::vector<BoundedColumn>& free_columns() const { return levels_[depth_].free; }

  // Chooses a row, unless it lies in the flat of the earlier ones.
  bool push(Index row);
  void pop() { --depth_; }

  // Changes a function to have the given value at the row of a level, but not at earlier ones.
  void pin(std::size_t level, const BoundedColumn& function, Bounded value,
           BoundedColumn& pinned) const {
    const Level& at = levels_[level];
    pinned.set_difference(function, (function[at.row] - value) * at.reciprocal, at.free[at.pivot]);
  }

  // For each row, whether its predictors lie exactly in the affine hull of the chosen ones.
  // The answer lasts until the next call at this depth.
  const std::vector<bool>& flat();

 private:
  struct Level {
    std::vector<BoundedColumn> free;  // before its row is chosen
    Index row = 0;
    std::size_t pivot = 0;
    Bounded reciprocal;
    // Large flats, such as the levels of a dummy predictor, come up again and again.
    std::vector<std::vector<bool>> large_flats;
    std::vector<bool> last_flat;
  };

  bool holds_chosen(const std::vector<bool>& flat) const;

  const WeightedRows& rows_;
  std::vector<Level> levels_;
  std::size_t depth_ = 0;
};

}  // namespace leadline::lms
