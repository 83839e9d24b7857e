// The faces of every dimension of an arrangement, as sign vectors, with their incidences.
//
// Invariant: where a flat X lies just inside a flat Y, each face of X borders exactly two faces of
// Y. They keep its signs, and differ on the hyperplanes that hold X but not Y. Every face but the
// lowest arises so. Beyond the lattice of flats this takes no arithmetic, only one look-up of n
// bits for each incidence.
#pragma once

#include <cstdint>
#include <vector>

#include "geometry/arrangements/flat_lattice.hpp"

namespace leadline::arrangements {

class FaceLattice {
 public:
  // It borrows the flats.
  FaceLattice(const FlatLattice& flats, Budget budget);

  std::size_t size(std::size_t dimension) const { return layers_.at(dimension).keys.size(); }

  // For each face, those of one dimension less on its boundary.
  const Incidence& facets(std::size_t dimension) const { return layers_.at(dimension).facets; }

  // By rows.
  std::vector<std::int8_t> signs(std::size_t dimension) const;

  // A point in the relative interior of each face, with about as many digits as a vertex has.
  Points interior_points(std::size_t dimension) const;

  // The dimension and the id of the face that holds each point, by rows. O(n d) time for each.
  std::vector<Id> locate(const Points& points) const;

 private:
  struct Layer {
    BitTable keys;                  // the positive hyperplanes, then a word for the flat
    std::vector<Index> first_face;  // by flat, with the end last
    Incidence facets;
  };

  void fill_flat(std::size_t dimension, Index flat);
  double bytes(double faces, std::size_t dimension) const;
  BitView holding(std::size_t dimension, Index face) const;
  IntegerMatrix spanning_vectors(std::size_t dimension, Index face) const;
  IntegerVector interior_point(std::size_t dimension, Index face, const IntegerMatrix& lower) const;

  const FlatLattice& flats_;
  Budget budget_;
  std::vector<Layer> layers_;
};

}  // namespace leadline::arrangements
