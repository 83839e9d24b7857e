#include "depth/family/spatial.hpp"

#include <array>
#include <cmath>

#include "depth/family/effort.hpp"
#include "depth/family/embedding.hpp"
#include "depth/family/offsets.hpp"
#include "geometry/vectors.hpp"

namespace leadline::family {
namespace {

constexpr double kLeastSquare = 0x1p-900;
constexpr double kMostSquare = 0x1p1000;

class DirectionSums {
 public:
  DirectionSums(const Sites& sites, const Queries& queries)
      : sites_(sites),
        queries_(queries),
        embedding_(sites, queries, euclidean_metric(sites.table)) {}

  // Each tile of sites serves all of these queries while it is in the cache.
  void find_depths(std::size_t begin, std::size_t end, double* depths, Progress& progress) const {
    const std::size_t width = embedding_.dimension();
    const std::size_t size = sites_.weights.size();
    std::vector<double> sums((end - begin) * width);
    const auto sum_of = [&](std::size_t query) {
      return std::span(sums).subspan((query - begin) * width, width);
    };
    for (std::size_t first = 0; first < size; first += kTile) {
      const std::size_t last = std::min(first + kTile, size);
      for (std::size_t query = begin; query < end; ++query) {
        add_tile(first, last, query, sum_of(query));
      }
      progress.advance(static_cast<double>((last - first) * (end - begin)));
    }
    const auto rows = static_cast<double>(sites_.site_of_row.size());
    for (std::size_t query = begin; query < end; ++query) {
      depths[query] = std::max(1 - std::sqrt(embedding_.square_of(sum_of(query))) / rows, 0.0);
    }
  }

 private:
  void add_tile(std::size_t first, std::size_t last, std::size_t query,
                std::span<double> sum) const {
    const Points tile = embedding_.sites(first, last);
    const std::span<const double> center = embedding_.query(query);
    const double least = 0x1p-20 * embedding_.square_of(center) + kLeastSquare;
    std::array<double, kTile> squares;
    embedding_.find_squares(tile, center, squares.data());
    const bool is_done =
        least < kMostSquare && dispatch([&]<Isa isa> {
          return add_directions<isa>(tile, embedding_.weights() + first, squares.data(), least,
                                     kMostSquare, center.data(), sum.data());
        });
    if (is_done) return;
    for (std::size_t site = first; site < last; ++site) {
      const double square = squares[site - first];
      if (square < least || square > kMostSquare) add_site(site, query, sum);
    }
  }

  void add_site(std::size_t site, std::size_t query, std::span<double> sum) const {
    if (is_at(sites_.table, site, queries_, query)) return;
    std::vector<double> offset(sum.size());
    for (std::size_t j = 0; j < sum.size(); ++j) {
      const Ratio center = queries_[j][query];
      const Scalar value = sites_.table[j].values[site];
      const bool is_plain = center.is_double() && !value.wide;
      offset[j] = is_plain ? std::ldexp(center.offset_of(value), embedding_.shift(j)) : NAN;
    }
    const double square = embedding_.square_of(offset);
    if (!(square > kLeastSquare && square < kMostSquare)) round_exact_offset(site, query, offset);
    const double factor = sites_.weights[site] / std::sqrt(embedding_.square_of(offset));
    for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += factor * offset[j];
  }

  void round_exact_offset(std::size_t site, std::size_t query, std::span<double> rounded) const {
    checkpoint();
    std::vector<Rational> offset = exact_point(queries_, query);
    for (std::size_t j = 0; j < offset.size(); ++j) {
      offset[j] = (sites_.table[j].values.exact(site) - offset[j]) *
                  Rational::power(2, embedding_.shift(j) - embedding_.shift(0));
    }
    round_direction(to_integers(offset), rounded.data());
  }

  const Sites& sites_;
  const Queries& queries_;
  Embedding embedding_;
};

}  // namespace

std::vector<double> spatial_depths(const Sites& sites, const Queries& queries) {
  const DirectionSums sums(sites, queries);
  std::vector<double> depths(queries.at(0).size());
  const auto size = static_cast<double>(sites.weights.size());
  Progress progress(size * static_cast<double>(depths.size()));
  const std::size_t grain = std::max<std::size_t>(grain_for(size + 100), 16);
  parallel_for(depths.size(), grain, [&](std::size_t begin, std::size_t end) {
    sums.find_depths(begin, end, depths.data(), progress);
  });
  return depths;
}

}  // namespace leadline::family
