// A linear programme in floats, whose answers are certified: either a direction has all active rows
// outside its halfspace, or some of them form a *circuit*, with a positive combination that is
// zero. Every halfspace holds a row of a circuit.
//
// It is the first phase of the simplex method on Σ λ (row, 1) = (0, 1). A row that is made inactive
// becomes an artificial column, so that a few pivots of O(n d) each restore the optimum.
#pragma once

#include <vector>

#include "geometry/search/state.hpp"

namespace leadline::search {

class Separator {
 public:
  explicit Separator(State& state);

  bool is_active(Index row) const { return row != kArtificial && penalties_[row] == 0; }
  void set_active(Index row, bool is_active) { penalties_[row] = is_active ? 0 : -HUGE_VALF; }

  // A circuit of active rows. If there is none, the record is offered a halfspace that holds no
  // active row, and the result is empty. The `preferred` rows, which must be active, enter first.
  std::vector<Index> find_circuit(std::span<const Index> preferred);

  std::size_t pivots() const { return pivots_; }

 private:
  static constexpr Index kArtificial = ~Index{0};

  double& inverse(std::size_t i, std::size_t j) { return inverse_[i * (d_ + 1) + j]; }
  void start_afresh();
  bool iterate(std::span<const Index> preferred);
  double price();
  void load_column(Index row);
  bool enter(Index row);
  bool certify_circuit();
  bool surely_surrounds_origin();
  bool exactly_surrounds_origin();

  State& state_;
  const Rows& rows_;
  std::size_t d_;
  std::vector<Index> basis_;     // the row in each column
  std::vector<double> inverse_;  // of the basis, by rows; its last column is λ
  std::vector<Index> circuit_;
  std::vector<float> penalties_;
  std::vector<float> heights_;
  std::vector<float> direction_;
  std::vector<double> duals_;
  std::vector<double> column_;
  std::vector<double> image_;  // of the column, under the inverse
  std::size_t pivots_ = 0;
};

}  // namespace leadline::search
