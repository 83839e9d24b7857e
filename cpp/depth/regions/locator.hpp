// Exact point-in-polygon tests in O(log m) time: find the edges below and above the point.
#pragma once

#include <cstdint>
#include <vector>

#include "depth/regions/polygon.hpp"

namespace leadline::regions {

// The last position in [1, size) that passes, or else 0: a search with no branch to mispredict.
template <class Test>
std::size_t last_passed(std::size_t size, const Test& passes) {
  std::size_t found = 0;
  for (std::size_t length = size; length > 1; length -= length / 2) {
    found += length / 2 * static_cast<std::size_t>(passes(found + length / 2));
  }
  return found;
}

// Borrows the points. The boundary counts as inside.
class Locator {
 public:
  Locator(const Plane& points, const Polygon& polygon);

  bool contains(const Point& point) const;

  // 1 for each point inside.
  std::vector<std::uint8_t> contains(const Queries& queries) const;
  std::vector<std::uint8_t> contains(std::span<const Index> rows) const;

 private:
  // The edges that run one way in x, from left to right, with the corner at the left of each.
  struct Chain {
    std::vector<Halfplane> edges;
    std::vector<Corner> corners;
    std::vector<double> least;  // bounds on the x of each corner
    std::vector<double> greatest;
  };

  void add(Chain& chain, const Halfplane& edge, const Corner& corner) const;
  bool admits(const Chain& chain, const Point& point) const;

  const Plane& points_;
  Chain lower_;
  Chain upper_;
  std::vector<Halfplane> upright_;
};

}  // namespace leadline::regions
