// The flats of an arrangement, ordered by inclusion. They count its faces without listing them
// (Zaslavsky 1975).
//
// A depth-first search cuts each flat by each hyperplane, in O(n d + d³) operations for each pair
// of a flat and one just inside it.
// Invariant: a flat is known by the set of all hyperplanes that hold it. So repeated, parallel and
// concurrent hyperplanes need no rule of their own.
#pragma once

#include <vector>

#include "geometry/arrangements/budget.hpp"
#include "geometry/arrangements/flat.hpp"
#include "geometry/arrangements/incidence.hpp"

namespace leadline::arrangements {

class FlatLattice {
 public:
  // The flats of one dimension.
  struct Layer {
    BitTable holding;
    Bits positive;       // Flat::positive() of each, end to end
    Incidence subflats;  // in the layer below

    Index size() const { return holding.size(); }
  };

  FlatLattice(Hyperplanes planes, Budget budget);

  const Hyperplanes& planes() const { return planes_; }
  const Layer& layer(std::size_t dimension) const { return layers_[dimension]; }
  std::size_t words() const { return words_for(planes_.size()); }

  // By dimension, the sums of |μ| over the flats: the characteristic polynomial but for its signs.
  std::vector<Count> whitney_numbers() const;

  // The numbers of faces, by dimension.
  std::vector<Count> f_vector() const;

 private:
  Index explore(const Flat& flat);
  double bytes(double flats, std::size_t codimension) const;

  Hyperplanes planes_;
  Budget budget_;
  double bytes_used_ = 0;
  std::vector<Layer> layers_;
};

}  // namespace leadline::arrangements
