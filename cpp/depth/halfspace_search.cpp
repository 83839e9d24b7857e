#include "depth/halfspace_search.hpp"

#include "geometry/search/recursion.hpp"
#include "support/job.hpp"

namespace leadline {
namespace {

Vectors vectors_around(const Sites& sites, const Queries& queries, std::size_t query) {
  std::vector<Rational> center;
  for (const Ratios& column : queries) center.push_back(column.exact(query));
  return vectors_from(center, sites.table, sites.weights);
}

template <class Counter>
std::vector<Index> count_each(const Sites& sites, const Queries& queries, const Counter& count) {
  std::vector<Index> counts(queries.at(0).size());
  Progress progress(static_cast<double>(counts.size()));
  parallel_for(counts.size(), 1, [&](std::size_t query, std::size_t) {
    counts[query] = count(vectors_around(sites, queries, query));
    progress.advance();
  });
  return counts;
}

}  // namespace

std::vector<Index> counts_by_search(const Sites& sites, const Queries& queries) {
  return count_each(sites, queries, least_weight);
}

std::vector<Index> counts_by_recursion(const Sites& sites, const Queries& queries) {
  return count_each(sites, queries, [](const Vectors& vectors) {
    return search::lightest_by_recursion(vectors).weight;
  });
}

}  // namespace leadline
