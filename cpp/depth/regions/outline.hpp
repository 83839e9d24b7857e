// A convex polygon that is cut down one halfplane at a time, in amortized O(log m) time a cut.
//
// Invariant: every edge touches the polygon, and turns left of the one before it. Edges may have no
// length, so a segment or a point needs no special care.
#pragma once

#include <array>
#include <set>

#include "depth/regions/polygon.hpp"

namespace leadline::regions {

// A halfplane, and how many of the parallelogram's later sides its direction has reached: 0 to 3.
struct Edge {
  Halfplane halfplane;
  int quarter;
};

class Outline {
 public:
  // From the sides of a parallelogram, counterclockwise. Borrows the points.
  Outline(const Plane& points, const std::array<Halfplane, 4>& sides);

  Outline(const Outline&) = delete;
  Outline(Outline&&) = default;

  bool is_empty() const { return edges_.empty(); }

  // Requires a direction that no edge has.
  void cut(const Edge& edge);

  // The corner of least height for directions just past this edge's. Requires a corner.
  Corner corner_after(const Edge& edge) const;

  Polygon polygon() const;

 private:
  struct ByDirection {
    const Plane* points;
    bool operator()(const Edge& a, const Edge& b) const;
  };
  using Edges = std::set<Edge, ByDirection>;
  using Place = Edges::const_iterator;

  Place wrapped(Place place) const { return place == edges_.end() ? edges_.begin() : place; }
  Place after(Place place) const { return wrapped(std::next(place)); }
  Place before(Place place) const {
    return std::prev(place == edges_.begin() ? edges_.end() : place);
  }

  Place next_after(const Edge& edge) const;

  const Plane& points_;
  Edges edges_;
  Place latest_;
};

}  // namespace leadline::regions
