#include "regression/lms/elimination.hpp"

#include <algorithm>

namespace leadline::lms {

Elimination::Elimination(const WeightedRows& rows, const Frame& frame)
    : rows_(rows), levels_(frame.coordinates.size()) {
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    const auto first = frame.coordinates.begin() + static_cast<std::ptrdiff_t>(depth);
    levels_[depth].free.assign(first, frame.coordinates.end());
  }
}

bool Elimination::push(Index row) {
  Level& level = levels_[depth_];
  const auto pivot = std::ranges::max_element(level.free, {}, [row](const BoundedColumn& column) {
    return is_surely_nonzero(column[row]) ? std::abs(column[row].value) : 0;
  });
  if (!is_surely_nonzero((*pivot)[row]) && flat()[row]) return false;
  level.row = row;
  level.pivot = pivot - level.free.begin();
  level.reciprocal = reciprocal((*pivot)[row]);
  auto next = levels_[depth_ + 1].free.begin();
  for (const BoundedColumn& column : level.free) {
    if (&column != &*pivot) pin(depth_, column, {}, *next++);
  }
  ++depth_;
  return true;
}

bool Elimination::holds_chosen(const std::vector<bool>& flat) const {
  const auto chosen = std::span(levels_).first(depth_);
  return !flat.empty() &&
         std::ranges::all_of(chosen, [&](const Level& at) { return flat[at.row]; });
}

const std::vector<bool>& Elimination::flat() {
  Level& level = levels_[depth_];
  if (holds_chosen(level.last_flat)) return level.last_flat;
  for (const std::vector<bool>& known : level.large_flats) {
    if (holds_chosen(known)) return known;
  }

  Echelon chosen(levels_.size());
  for (std::size_t i = 0; i < depth_; ++i) chosen.add(rows_.design(row(i)));
  const IntegerMatrix normals = chosen.null_space();
  level.last_flat.assign(rows_.size(), false);
  std::size_t members = 0;
  for (Index i = 0; i < rows_.size(); ++i) {
    const auto is_off = [&](const BoundedColumn& column) { return column[i].is_within(1); };
    const auto misses = [&](const IntegerVector& normal) {
      return dot(normal, rows_.design(i)).sign() != 0;
    };
    if (std::ranges::any_of(level.free, is_off) || std::ranges::any_of(normals, misses)) continue;
    level.last_flat[i] = true;
    ++members;
  }
  if (members > 2 * depth_ + rows_.size() / 16) level.large_flats.push_back(level.last_flat);
  return level.last_flat;
}

}  // namespace leadline::lms
