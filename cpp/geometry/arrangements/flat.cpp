#include "geometry/arrangements/flat.hpp"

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
  for (IntegerVector& spanning : equations_.null_space()) {
    checkpoint();
    const bool is_direction = spanning.back().sign() == 0;
    const Probe probe = planes_->probe(std::move(spanning));
    Bits tied(undecided.size());
    for_each_member(undecided, [&](Index row) {
      const int side = planes_->side(row, probe);
      put(positive_, row, side > 0);
      if (side == 0) return put(tied, row);
      if (is_direction) put(cutting_, row);
    });
    undecided = std::move(tied);
    if (count_members(undecided) == 0) return;
  }
  for (std::size_t w = 0; w < undecided.size(); ++w) holding_[w] |= undecided[w];
}

}  // namespace leadline::arrangements
