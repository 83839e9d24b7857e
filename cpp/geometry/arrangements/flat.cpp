#include "geometry/arrangements/flat.hpp"

#include <algorithm>
#include <utility>

#include "support/job.hpp"

namespace leadline::arrangements {

Flat::Flat(const Hyperplanes& planes)
    : planes_(&planes),
      equations_(planes.dimension() + 1),
      holding_(words_for(planes.size())),
      cutting_(holding_),
      positive_(holding_) {
  for (Index row = 0; row < planes.size(); ++row) put(cutting_, row);
  classify();
}

Flat Flat::cut_by(Index row) const {
  Flat part = *this;
  part.equations_.add(planes_->rows()[row]);
  put(part.holding_, row);
  part.classify();
  return part;
}

// The null space holds the flat's directions and then one of its points. A hyperplane's first sign
// other than 0 on these is its sign at the far point.
void Flat::classify() {
  Bits undecided = std::exchange(cutting_, Bits(cutting_.size()));
  for (std::size_t w = 0; w < undecided.size(); ++w) {
    positive_[w] &= ~undecided[w];
    undecided[w] &= ~holding_[w];
  }
  checkpoint();
  const auto& pivots = equations_.pivot_columns();
  for (std::size_t j = 0; j <= planes_->dimension() && count_members(undecided) > 0; ++j) {
    if (std::ranges::find(pivots, j) != pivots.end()) continue;
    const bool is_direction = j < planes_->dimension();
    const Probe probe = planes_->probe(equations_.null_vector(j));
    Bits tied(undecided.size());
    for_each_member(undecided, [&](Index row) {
      const int side = planes_->side(row, probe);
      put(positive_, row, side > 0);
      if (side == 0) return put(tied, row);
      if (is_direction) put(cutting_, row);
    });
    undecided = std::move(tied);
  }
  for (std::size_t w = 0; w < undecided.size(); ++w) holding_[w] |= undecided[w];
}

}  // namespace leadline::arrangements
