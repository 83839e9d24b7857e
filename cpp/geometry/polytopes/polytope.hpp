// A convex polytope of any dimension that is cut down one halfspace at a time: the double
// description method (Motzkin, Raiffa, Thompson and Thrall 1953), on the graph of its edges.
//
// A cut climbs along edges to the highest vertex, and then visits only those that it removes. So it
// costs little more than the new facet's size, or its square where that facet is far from simple.
// Invariant: each vertex lists every plane kept so far that it lies on, and all its neighbours.
// Ties: all signs are exact. A vertex may lie on any number of planes, and the polytope may become
// flat or empty.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "geometry/polytopes/null_vector.hpp"
#include "geometry/polytopes/plane.hpp"

namespace leadline::polytopes {

class Polytope {
 public:
  // A cut that would make more throws std::length_error.
  static constexpr std::size_t kMaxVertices = 1'000'000;

  // A simplex around the sites.
  explicit Polytope(const Chart& chart);

  // Whether anything was cut off.
  bool cut(Plane plane);
  void cut_all(std::vector<Plane> planes);
  void clear();

  const Chart& chart() const { return *chart_; }
  bool is_empty() const { return size() == 0; }
  std::size_t size() const { return vertices_.size() - vacant_.size(); }

  // A cut gives the numbers of the vertices that it removes to later ones.
  std::vector<Index> vertices() const;
  bool has_vertex(Index vertex) const { return !vertices_[vertex].is_vacant; }
  const Spot& spot(Index vertex) const { return vertices_[vertex].spot; }
  std::vector<Precise> precise(Index vertex) const;
  const IntegerVector& exact(Index vertex) const;

  // A flag for the caller, which a new vertex lacks.
  bool is_marked(Index vertex) const { return vertices_[vertex].is_marked; }
  void mark(Index vertex) { marked_ += !std::exchange(vertices_[vertex].is_marked, true); }
  std::size_t marked() const { return marked_; }

  // All that ever cut; and those at a vertex, in increasing order.
  const std::vector<Plane>& planes() const { return planes_; }
  const std::vector<Index>& planes_at(Index vertex) const { return vertices_[vertex].planes; }

 private:
  struct Vertex {
    Spot spot;
    std::vector<Index> neighbors;
    std::size_t visit = 0;  // the last cut that looked at it
    int side = 0;           // of that cut
    bool is_vacant = false;
    bool is_marked = false;
    std::vector<Index> planes;
    std::vector<Index> basis;  // d independent ones of those
    mutable IntegerVector exact;
  };

  Index climb(const Plane& plane);
  int side_of(const Plane& plane, Index vertex) const;
  bool lies_on_sites_of(const Plane& plane, const Vertex& vertex) const;
  void survey(const Plane& plane);
  Index add_vertex_between(Index outer, Index inner);
  void locate(Index vertex);
  void link_facet();
  void link(Index position);

  const Chart* chart_;
  std::vector<Plane> planes_;
  std::vector<Vertex> vertices_;
  std::vector<Index> vacant_;
  std::vector<Index> summits_;  // for each site, where the last plane through it was highest
  Index newest_ = 0;
  std::size_t visit_ = 0;
  std::size_t marked_ = 0;

  // Memory for one cut.
  NullVector<Bounded> solver_;
  mutable NullVector<Precise> precise_solver_;
  std::vector<Index> visited_, outside_, facet_, touched_, candidates_, shared_counts_;
  std::vector<std::vector<Index>> facet_on_plane_;
  std::vector<std::uint64_t> shared_;
};

}  // namespace leadline::polytopes
