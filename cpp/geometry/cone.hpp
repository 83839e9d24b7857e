// A face of a central arrangement: a polyhedral cone, open in its own span, in any dimension.
//
// It is kept as its generators, and split by one step of the double description method (Motzkin,
// Raiffa, Thompson and Thrall 1953), exactly.
// Invariant: each extreme ray knows the cuts that it lies on, so two are neighbours exactly when
// no third lies on all the cuts that they share.
// Ties: the part on a cut is a face of its own.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "geometry/forms.hpp"

namespace leadline {

class Cone {
 public:
  // The vectors of this many coordinates whose last is positive.
  static Cone upper_half(std::size_t width);

  std::size_t corners() const { return corners_.size(); }
  Ray interior() const;

  // Gives the rows that are open their signs on this cone. Those that cross it stay open.
  void settle(const Forms& forms, std::span<SignBits> signs) const;

  // Of some rows that cross the cone, one that halves it well.
  Index middle_row(const Forms& forms, std::span<const Index> rows) const;

  // The parts where a row that crosses the cone is negative, zero and positive.
  std::array<Cone, 3> split(const Forms& forms, Index row) const;

 private:
  using SharedRay = std::shared_ptr<const Ray>;

  struct Corner {
    SharedRay ray;
    std::vector<Index> cuts;  // rising
  };

  std::vector<const Ray*> generators() const;
  bool are_neighbours(const Corner& a, const Corner& b, std::vector<Index>& shared) const;
  std::array<Cone, 3> split_line(const Forms& forms, Index row, std::size_t line) const;
  std::array<Cone, 3> empty_parts(std::size_t side_dimension) const;

  std::vector<std::array<SharedRay, 2>> lines_;  // that it holds whole, each in both directions
  std::vector<Corner> corners_;
  std::size_t dimension_ = 0;  // without the lines
  Index cuts_ = 0;
};

// The rows with their bit set in bits(word), for the words of a sequence of signs.
template <class Bits>
std::vector<Index> rows_where(std::size_t words, const Bits& bits) {
  std::vector<Index> rows;
  for (std::size_t word = 0; word < words; ++word) {
    for (RowBits rest = bits(word); rest != 0; rest &= rest - 1) {
      rows.push_back(word * kRowsInWord + std::countr_zero(rest));
    }
  }
  return rows;
}

}  // namespace leadline
