#pragma once

#include "geometry/arrangements/bits.hpp"
#include "geometry/arrangements/hyperplanes.hpp"

namespace leadline::arrangements {

// An intersection of some hyperplanes that is not empty, and how each of the others meets it.
class Flat {
 public:
  // The whole space.
  explicit Flat(const Hyperplanes& planes);

  // Its intersection with a hyperplane that cuts it.
  Flat cut_by(Index row) const;

  std::size_t dimension() const { return planes_->dimension() - equations_.rank(); }
  const Bits& holding() const { return holding_; }
  const Bits& cutting() const { return cutting_; }

  // The hyperplanes that have one far point of the flat on their positive side. That point lies
  // beyond all that cut the flat, in a direction parallel to none of them.
  const Bits& positive() const { return positive_; }

 private:
  // Finds out anew about the hyperplanes that cut the flat before its last equation.
  void classify();

  const Hyperplanes* planes_;
  Echelon equations_;
  Bits holding_;
  Bits cutting_;
  Bits positive_;
};

}  // namespace leadline::arrangements
