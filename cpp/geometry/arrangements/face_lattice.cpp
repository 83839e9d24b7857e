#include "geometry/arrangements/face_lattice.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "geometry/plane.hpp"
#include "support/job.hpp"

namespace leadline::arrangements {
namespace {

// Appends a list for each of `count` more items, from pairs of an item and a member of its list.
void append_lists(Incidence& lists, std::size_t count, std::span<const Pair> pairs) {
  const std::size_t first = lists.size();
  std::vector<Id> ends(count + 1);
  ends[0] = lists.offsets.back();
  for (const Pair& pair : pairs) ++ends[pair.first - first + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  lists.offsets.insert(lists.offsets.end(), ends.begin() + 1, ends.end());
  lists.indices.resize(ends.back());
  interruptible_for(pairs.size(), [&](std::size_t i) {
    lists.indices[ends[pairs[i].first - first]++] = static_cast<Id>(pairs[i].second);
  });
}

// a + b * 2^shift, times a power of two if the shift is negative. In homogeneous coordinates a sum
// lies between its terms, and unlike a midpoint it is hardly longer than they are.
IntegerVector shifted_sum(IntegerVector a, const IntegerVector& b, int shift) {
  for (std::size_t j = 0; j < a.size(); ++j) {
    a[j] = (a[j] << std::max(-shift, 0)) + (b[j] << std::max(shift, 0));
  }
  return a;
}

}  // namespace

FaceLattice::FaceLattice(const FlatLattice& flats, Budget budget)
    : flats_(flats),
      budget_(budget),
      layers_(flats.planes().dimension() + 1, {BitTable(flats.words() + 1), {0}, {}}) {
  budget_.forecast(flats.planes(), [&](const Census& census) {
    double sum = 0;
    for (std::size_t k = 0; k < layers_.size(); ++k) sum += bytes(census.faces.rbegin()[k], k);
    return sum;
  });
  Progress progress(layers_.size());
  double bytes_below = 0;
  for (std::size_t k = 0; k < layers_.size(); ++k) {
    for (Index flat = 0; flat < flats.layer(k).size(); ++flat) {
      fill_flat(k, flat);
      budget_.check(bytes_below + bytes(size(k), k), 2 * size(k));
      progress.advance(1.0 / flats.layer(k).size());
    }
    bytes_below += bytes(size(k), k);
  }
}

// A face has about twice its dimension in facets. Half as much again is for growth by doubling.
double FaceLattice::bytes(double faces, std::size_t dimension) const {
  return 1.5 * faces * (sizeof(Word) * (flats_.words() + 1) + sizeof(Id) * (4 + 2 * dimension));
}

void FaceLattice::fill_flat(std::size_t dimension, Index flat) {
  const std::size_t words = flats_.words();
  const FlatLattice::Layer& flats = flats_.layer(dimension);
  const BitView far = BitView(flats.positive).subspan(flat * words, words);
  Layer& layer = layers_[dimension];

  Bits key(far.begin(), far.end());
  key.push_back(flat);
  layer.keys.insert(key);  // the only face, if nothing cuts the flat

  std::vector<Pair> incidences;
  for (const Id subflat : flats.subflats[flat]) {
    const Layer& lower = layers_[dimension - 1];
    const BitView wall = flats_.layer(dimension - 1).holding[subflat];
    const Index first = lower.first_face[subflat];
    if (lower.first_face[subflat + 1] > first + 1) checkpoint();
    interruptible_for(lower.first_face[subflat + 1] - first, [&](Index i) {
      for (const Word flip : {Word{0}, ~Word{0}}) {
        for (std::size_t w = 0; w < words; ++w) {
          key[w] = lower.keys[first + i][w] | ((far[w] ^ flip) & wall[w] & ~flats.holding[flat][w]);
        }
        incidences.push_back({layer.keys.insert(key), first + i});
      }
    });
  }
  budget_.check(0, layer.facets.indices.size() + incidences.size());
  append_lists(layer.facets, layer.keys.size() - layer.first_face.back(), incidences);
  layer.first_face.push_back(layer.keys.size());
}

BitView FaceLattice::holding(std::size_t dimension, Index face) const {
  return flats_.layer(dimension).holding[layers_[dimension].keys[face].back()];
}

std::vector<std::int8_t> FaceLattice::signs(std::size_t dimension) const {
  const Hyperplanes& planes = flats_.planes();
  const std::size_t width = planes.size();
  budget_.check(static_cast<double>(size(dimension) * width), 0);
  std::vector<std::int8_t> signs(size(dimension) * width);
  parallel_for(size(dimension), planes.grain(), [&](Index begin, Index end) {
    for (Index face = begin; face < end; ++face) {
      const BitView positive = layers_[dimension].keys[face];
      const BitView zero = holding(dimension, face);
      for (Index row = 0; row < width; ++row) {
        signs[face * width + row] = 2 * has(positive, row) + has(zero, row) - 1;
      }
    }
  });
  return signs;
}

// The directions of the face's flat, and last a point of that flat.
IntegerMatrix FaceLattice::spanning_vectors(std::size_t dimension, Index face) const {
  const Hyperplanes& planes = flats_.planes();
  Echelon equations(planes.dimension() + 1);
  for_each_member(holding(dimension, face), [&](Index row) {
    if (equations.rank() + dimension < planes.dimension()) equations.add(planes.rows()[row]);
  });
  return equations.null_space();
}

// `lower` holds the interior points of the faces one dimension down.
IntegerVector FaceLattice::interior_point(std::size_t dimension, Index face,
                                          const IntegerMatrix& lower) const {
  const auto walls = facets(dimension)[face];
  if (walls.empty()) return spanning_vectors(dimension, face).back();
  const IntegerVector& start = lower[walls.front()];
  if (walls.size() > 1) {
    const IntegerVector& end = lower[walls.back()];
    return shifted_sum(start, end, start.back().bit_width() - end.back().bit_width());
  }
  // The face is half of its flat, so any step from the wall to the right side stays in it.
  const Index row = first_beyond(holding(dimension - 1, walls.front()), holding(dimension, face));
  const IntegerVector& wall = flats_.planes().rows()[row];
  IntegerMatrix spanning = spanning_vectors(dimension, face);
  IntegerVector& step = *std::ranges::find_if(
      spanning, [&](const IntegerVector& direction) { return dot(wall, direction).sign() != 0; });
  if ((dot(wall, step).sign() > 0) != has(layers_[dimension].keys[face], row)) {
    for (Integer& coordinate : step) coordinate = -coordinate;
  }
  return shifted_sum(start, step, bit_width_of(start) - bit_width_of(step));
}

Points FaceLattice::interior_points(std::size_t dimension) const {
  const Hyperplanes& planes = flats_.planes();
  const double bytes_each = (planes.dimension() + 2.0) *
                            (sizeof(Integer) + planes.bit_width() * planes.dimension() / 8.0);
  for (std::size_t k = 1; k <= dimension; ++k) {
    budget_.check(bytes_each * static_cast<double>(size(k - 1) + size(k)), 0);
  }
  Progress progress(dimension + 1.0);
  IntegerMatrix lower;
  for (std::size_t k = 0; k <= dimension; ++k) {
    IntegerMatrix points(size(k));
    parallel_for(points.size(), 256, [&](Index begin, Index end) {
      for (Index face = begin; face < end; ++face) points[face] = interior_point(k, face, lower);
      progress.advance(static_cast<double>(end - begin) / points.size());
    });
    lower = std::move(points);
  }
  return {planes.dimension(), std::move(lower)};
}

std::vector<Id> FaceLattice::locate(const Points& points) const {
  const Hyperplanes& planes = flats_.planes();
  std::vector<Id> places(2 * points.size());
  parallel_for(points.size(), planes.grain(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Probe point = planes.probe(points.rows[i]);
      Bits zero(flats_.words());
      Bits key(flats_.words() + 1);
      for (Index row = 0; row < planes.size(); ++row) {
        const int side = planes.side(row, point);
        put(zero, row, side == 0);
        put(key, row, side > 0);
      }
      std::size_t dimension = planes.dimension();
      while (!flats_.layer(dimension).holding.find(zero)) --dimension;
      key.back() = *flats_.layer(dimension).holding.find(zero);
      places[2 * i] = static_cast<Id>(dimension);
      places[2 * i + 1] = static_cast<Id>(*layers_[dimension].keys.find(key));
    }
  });
  return places;
}

}  // namespace leadline::arrangements
