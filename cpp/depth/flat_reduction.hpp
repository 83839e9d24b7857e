// Sites and queries in coordinates on the smallest flat that holds the sites.
#pragma once

#include <vector>

#include "geometry/sites.hpp"
#include "geometry/vectors.hpp"

namespace leadline {

struct FlatReduction {
  FlatReduction(Sites all_sites, const Queries& all_queries, AffineHull hull);

  // From the flat's coordinates back to all columns.
  Direction lift(const Direction& direction) const;

  // For a query off the flat, a direction whose halfspace holds no site; else an empty one.
  Direction escape(const Queries& all_queries, std::size_t query) const;

  AffineHull flat;
  Sites sites;                 // dropping dependent columns keeps them distinct and in order
  std::vector<Index> on_flat;  // the positions of the queries that are kept
  Queries queries;
};

}  // namespace leadline
