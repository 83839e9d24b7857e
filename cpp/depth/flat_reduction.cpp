#include "depth/flat_reduction.hpp"

#include <utility>

#include "support/job.hpp"

namespace leadline {

FlatReduction::FlatReduction(Sites all_sites, const Queries& all_queries, AffineHull hull)
    : flat(std::move(hull)), sites(std::move(all_sites)) {
  if (flat.columns.empty()) flat.columns = {0};  // a single site still needs a coordinate
  Table kept;
  for (const std::size_t j : flat.columns) kept.push_back(std::move(sites.table[j]));
  sites.table = std::move(kept);

  queries.resize(flat.columns.size());
  for (Index i = 0; i < all_queries.at(0).size(); ++i, checkpoint()) {
    if (!escape(all_queries, i).empty()) continue;
    on_flat.push_back(i);
    for (std::size_t j = 0; j < queries.size(); ++j)
      queries[j].push_back(all_queries[flat.columns[j]].exact(i));
  }
}

Direction FlatReduction::lift(const Direction& direction) const {
  Direction lifted(flat.equations.empty() ? direction.size() : flat.equations[0].size() - 1);
  for (std::size_t j = 0; j < direction.size(); ++j) lifted[flat.columns[j]] = direction[j];
  return lifted;
}

Direction FlatReduction::escape(const Queries& all_queries, std::size_t query) const {
  if (flat.equations.empty()) return {};
  std::vector<Rational> point{1};
  for (const Ratios& column : all_queries) point.push_back(column.exact(query));
  const IntegerVector homogeneous = to_integers(point);
  for (const IntegerVector& equation : flat.equations) {
    const int side = dot(equation, homogeneous).sign();
    if (side == 0) continue;
    Direction normal(equation.begin() + 1, equation.end());
    for (Integer& value : normal) value *= side;
    return normal;
  }
  return {};
}

}  // namespace leadline
