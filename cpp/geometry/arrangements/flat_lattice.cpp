#include "geometry/arrangements/flat_lattice.hpp"

#include <numeric>
#include <utility>

#include "support/job.hpp"

namespace leadline::arrangements {
namespace {

// The Möbius function from one flat Y to those inside it, a layer at a time. By Weisner's rule,
// |μ(Y, X)| is the sum of |μ(Y, Z)| over the Z just above X that miss one chosen hyperplane of X.
class Mobius {
 public:
  explicit Mobius(const FlatLattice& lattice) : lattice_(lattice) {}

  // By dimension, the sums of its absolute values.
  std::vector<Count> sums_inside(std::size_t dimension, Index flat) {
    const BitView top = lattice_.layer(dimension).holding[flat];
    std::vector<Count> sums(dimension + 1);
    sums[dimension] = 1;
    front_.assign(1, {flat, 1});
    for (std::size_t k = dimension; k > 0; --k) {
      descend(top, lattice_.layer(k), lattice_.layer(k - 1));
      for (const auto& entry : front_) sums[k - 1] += entry.second;
    }
    return sums;
  }

 private:
  void descend(BitView top, const FlatLattice::Layer& upper, const FlatLattice::Layer& lower) {
    if (values_.size() < lower.size()) values_.resize(lower.size());
    reached_.clear();
    interruptible_for(front_.size(), [&](std::size_t i) {
      const auto [flat, value] = front_[i];
      for (const Id subflat : upper.subflats[flat]) {
        if (has(upper.holding[flat], first_beyond(lower.holding[subflat], top))) continue;
        if (values_[subflat] == 0) reached_.push_back(subflat);
        values_[subflat] += value;
      }
    });
    front_.clear();
    for (const Index flat : reached_) front_.emplace_back(flat, std::exchange(values_[flat], 0));
  }

  const FlatLattice& lattice_;
  std::vector<std::pair<Index, Count>> front_;
  std::vector<Index> reached_;
  std::vector<Count> values_;  // by flat; all 0 between layers
};

}  // namespace

FlatLattice::FlatLattice(Hyperplanes planes, Budget budget)
    : planes_(std::move(planes)),
      budget_(budget),
      layers_(planes_.dimension() + 1, {BitTable(words()), {}, {}}) {
  budget_.forecast(planes_, [&](const Census& census) {
    double sum = 0;
    for (std::size_t k = 0; k < census.flats.size(); ++k) sum += bytes(census.flats[k], k);
    return sum;
  });
  explore(Flat(planes_));
}

// Half as much again as is stored, since the lists grow by doubling.
double FlatLattice::bytes(double flats, std::size_t codimension) const {
  return 1.5 * flats * (2 * sizeof(Word) * words() + sizeof(Id) * (4 + codimension));
}

Index FlatLattice::explore(const Flat& flat) {
  const std::size_t dimension = flat.dimension();
  Layer& layer = layers_[dimension];
  const Index known = layer.size();
  const Index id = layer.holding.insert(flat.holding());
  if (id < known) return id;
  layer.positive.insert(layer.positive.end(), flat.positive().begin(), flat.positive().end());

  Bits done = flat.holding();
  Bits guess;
  std::optional<Progress> progress;
  if (dimension == planes_.dimension()) progress.emplace(planes_.size());
  for_each_member(flat.cutting(), [&](Index row) {
    if (progress) progress->advance();
    if (has(done, row)) return;
    // In general position no more hyperplanes hold the subflat, and a look-up spares the geometry.
    guess = flat.holding();
    put(guess, row);
    const BitTable& below = layers_[dimension - 1].holding;
    const auto found = below.find(guess);
    const Index subflat = found ? *found : explore(flat.cut_by(row));
    for (std::size_t w = 0; w < words(); ++w) done[w] |= below[subflat][w];
    layer.subflats.indices.push_back(static_cast<Id>(subflat));
  });
  bytes_used_ += bytes(1, planes_.dimension() - dimension);
  budget_.check(bytes_used_, layer.subflats.indices.size());
  layer.subflats.close();
  return id;
}

std::vector<Count> FlatLattice::whitney_numbers() const {
  return Mobius(*this).sums_inside(planes_.dimension(), 0);
}

std::vector<Count> FlatLattice::f_vector() const {
  Mobius mobius(*this);
  Progress progress(layers_.size());
  std::vector<Count> counts(layers_.size());
  for (std::size_t k = 0; k < layers_.size(); ++k) {
    for (Index flat = 0; flat < layers_[k].size(); ++flat) {
      const std::vector<Count> sums = mobius.sums_inside(k, flat);
      counts[k] = std::accumulate(sums.begin(), sums.end(), counts[k]);
      progress.advance(1.0 / layers_[k].size());
    }
  }
  return counts;
}

}  // namespace leadline::arrangements
