#include "depth/local/neighbors.hpp"

#include <algorithm>
#include <cmath>

#include "depth/halfspace.hpp"
#include "depth/local/screening.hpp"
#include "geometry/sites.hpp"
#include "support/job.hpp"

namespace leadline::local {
namespace {

// The rows less the centre, then their negatives, all times the centre's denominator.
Numbers reflected(const Numbers& column, Ratio center) {
  Numbers offsets;
  for (const double sign : {1.0, -1.0}) {
    interruptible_for(column.size(), [&](std::size_t i) {
      const double x = column.rounded()[i];
      const double z = center.numerator.rounded;
      const double offset = x - z;
      // One of these two differences is always exact, so together they show any rounding.
      if (center.is_double() && !column.is_wide() && offset + z == x && x - offset == z) {
        return offsets.push_back(sign * offset);
      }
      const Dyadic exact = center.offset_of(column[i], AsDyadic{});
      offsets.push_back(sign > 0 ? exact : -exact);
    });
  }
  return offsets;
}

class NeighborSearch {
 public:
  NeighborSearch(const Table& table, std::span<const Index> sizes)
      : table_(table), sites_(table), row_of_site_(sites_.weights.size()), sizes_(sizes) {
    for (Index row = 0; row < table[0].size(); ++row) row_of_site_[sites_.site_of_row[row]] = row;
    is_gridded_ = std::ranges::all_of(
        table, [](const Column& column) { return column.values.whole_spread() < 0x1p12; });
  }

  void score(const Queries& queries, std::size_t query, std::span<Index> scores) const {
    std::vector<Rational> center;
    for (const Ratios& column : queries) center.push_back(column.exact(query));
    const Vectors offsets = vectors_from(center, sites_.table, sites_.weights);
    CountBounds bounds(offsets, sizes_);
    screen(offsets, is_gridded_, bounds);

    Table symmetrized;
    const auto settle = [&](const std::vector<Index>& sites) {
      if (sites.empty()) return;
      for (std::size_t j = symmetrized.size(); j < table_.size(); ++j) {
        symmetrized.push_back({reflected(table_[j].values, queries[j][query]), {}});
      }
      const std::vector<Index> counts = halfspace_counts(symmetrized, points(symmetrized, sites));
      for (std::size_t i = 0; i < sites.size(); ++i) bounds.settle(sites[i], counts[i]);
    };
    // Above the plane there are no lower bounds until some counts are known.
    if (table_.size() > 2) settle(bounds.likeliest_sites());
    settle(bounds.open_sites());
    for (std::size_t row = 0; row < scores.size(); ++row) {
      scores[row] = bounds.lower[sites_.site_of_row[row]];
    }
  }

 private:
  Queries points(const Table& symmetrized, std::vector<Index> sites) const {
    for (Index& site : sites) site = row_of_site_[site];
    Queries taken;
    for (const Column& column : symmetrized) taken.emplace_back(column.values.take(sites));
    return taken;
  }

  const Table& table_;
  Sites sites_;
  std::vector<Index> row_of_site_;
  std::span<const Index> sizes_;
  bool is_gridded_;
};

}  // namespace

std::vector<Index> neighbor_scores(const Table& table, const Queries& queries,
                                   std::span<const Index> sizes) {
  const std::size_t rows = table.at(0).size();
  const std::size_t count = queries.at(0).size();
  const NeighborSearch search(table, sizes);
  std::vector<Index> scores(count * rows);
  Progress progress(static_cast<double>(count));
  parallel_for(count, 1, [&](std::size_t query, std::size_t) {
    search.score(queries, query, std::span(scores).subspan(query * rows, rows));
    progress.advance();
  });
  return scores;
}

std::vector<Index> counts_in_neighborhoods(const Table& table, const Queries& queries,
                                           std::span<const Index> scores,
                                           std::span<const Index> thresholds) {
  const std::size_t rows = table.at(0).size();
  std::vector<Index> counts(thresholds.size());
  Progress progress(static_cast<double>(counts.size()));
  parallel_for(counts.size(), 1, [&](std::size_t i, std::size_t) {
    const std::size_t query = i / (thresholds.size() / queries[0].size());
    std::vector<Index> members;
    for (Index row = 0; row < rows; ++row) {
      if (scores[query * rows + row] >= thresholds[i]) members.push_back(row);
    }
    Table neighborhood;
    Queries point(table.size());
    for (std::size_t j = 0; j < table.size(); ++j) {
      neighborhood.push_back(table[j].take(members));
      point[j].push_back(queries[j].exact(query));
    }
    counts[i] = halfspace_counts(neighborhood, point)[0];
    progress.advance();
  });
  return counts;
}

}  // namespace leadline::local
