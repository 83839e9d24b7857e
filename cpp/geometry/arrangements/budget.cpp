#include "geometry/arrangements/budget.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>

#include "geometry/arrangements/flat.hpp"
#include "support/random.hpp"

namespace leadline::arrangements {
namespace {

// A chain stops once it has shown this many flats, since going deeper costs much.
constexpr double kHopeless = 1e15;

// Flats that each lie in the one before, from the whole space down.
struct Chain {
  std::vector<double> holding;  // numbers of hyperplanes
  std::vector<double> cutting;

  // The chain is drawn with a chance of 1 / Π cutting. Over all ways to reach flat k, the products
  // of 1 / (holding[k] - holding[j]) sum to 1.
  double flats(std::size_t k) const {
    double count = 1;
    for (std::size_t j = 0; j < k; ++j) count *= cutting[j] / (holding[k] - holding[j]);
    return count;
  }

  // The faces that fill flat k: Zaslavsky's sum of the Möbius function, expanded by Weisner's rule.
  double faces_of(std::size_t k) const {
    double sum = 1;
    double term = 1;
    for (std::size_t j = k; j + 1 < holding.size(); ++j) {
      term *= cutting[j] / (holding[j + 1] - holding[k]);
      sum += term;
    }
    return sum;
  }

  bool is_hopeless() const { return flats(holding.size() - 1) > kHopeless; }

  void add_to(Census& census, double weight) const {
    for (std::size_t k = 0; k < holding.size(); ++k) {
      census.flats[k] += weight * flats(k);
      census.faces[k] += weight * flats(k) * faces_of(k);
    }
  }
};

Chain general_chain(const Hyperplanes& planes) {
  Chain chain;
  for (std::size_t k = 0; k <= std::min(planes.size(), planes.dimension()); ++k) {
    chain.holding.push_back(k);
    chain.cutting.push_back(planes.size() - k);
  }
  return chain;
}

Chain random_chain(Flat flat, Random& random) {
  Chain chain;
  while (true) {
    std::vector<Index> cutting;
    for_each_member(flat.cutting(), [&](Index row) { cutting.push_back(row); });
    chain.holding.push_back(count_members(flat.holding()));
    chain.cutting.push_back(cutting.size());
    if (cutting.empty() || chain.is_hopeless()) return chain;
    flat = flat.cut_by(cutting[random.below(cutting.size())]);
  }
}

Census census_of(const Hyperplanes& planes, const std::vector<Chain>& chains) {
  const std::vector<double> zeros(planes.dimension() + 1);
  Census census{zeros, zeros};
  for (const Chain& chain : chains) chain.add_to(census, 1.0 / chains.size());
  return census;
}

std::string spoken(double bytes) {
  constexpr std::array kUnits{"bytes", "kB", "MB", "GB", "TB", "PB", "EB", "ZB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3g %s", bytes, kUnits[unit]);
  return text.data();
}

}  // namespace

void Budget::forecast(const Hyperplanes& planes,
                      const std::function<double(const Census&)>& bytes) const {
  if (bytes(census_of(planes, {general_chain(planes)})) <= max_bytes_) return;

  const std::size_t width = planes.dimension() + 1;
  const std::size_t work = width * (planes.size() + 10 * width * width);
  const std::size_t samples = std::clamp<std::size_t>(2'000'000 / work, 8, 256);
  const Flat space(planes);
  Random random;
  std::vector<Chain> chains;
  do {
    chains.push_back(random_chain(space, random));
  } while (chains.size() < samples && !chains.back().is_hopeless());
  const double expected = bytes(census_of(planes, chains));
  if (expected > max_bytes_) refuse(expected, chains.back().is_hopeless() ? "more than" : "about");
}

void Budget::refuse(double bytes, const char* qualifier) const {
  throw TooLarge(std::string("this arrangement needs ") + qualifier + " " + spoken(bytes) +
                 (bytes > max_bytes_ ? ", but max_memory is " + spoken(max_bytes_)
                                     : ", and has too many parts for 32-bit indices"));
}

}  // namespace leadline::arrangements
