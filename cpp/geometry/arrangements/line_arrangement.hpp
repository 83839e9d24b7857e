// The vertices, edges and faces of an arrangement of lines, as flat arrays.
//
// A topological sweep records the levels of each vertex, which gives every count; a replay of that
// record fills the arrays. O(n²) time and memory.
// Invariant: everything is numbered from the bottom level up, and along each level from left to
// right. So the edges of one level are a monotone chain of consecutive ids, and a point is located
// by a binary search within a binary search (Lee and Preparata 1977), in O(log² n) time.
// Ties: identical lines are one, known by the first of them. For vertical lines see lines.hpp.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "geometry/arrangements/budget.hpp"
#include "geometry/arrangements/incidence.hpp"
#include "geometry/arrangements/lines.hpp"
#include "geometry/cut.hpp"

namespace leadline::arrangements {

class LineArrangement {
 public:
  static constexpr Id kInfinity = -1;

  struct Edge {
    Id line;
    Id tail;  // vertices, or kInfinity
    Id head;
    Id below;  // faces
    Id above;
  };

  // It borrows the lines.
  LineArrangement(const Lines& lines, Budget budget);

  const std::vector<Edge>& edges() const { return edges_; }
  // Both run counterclockwise: from the lowest edge that leaves the vertex, and for an unbounded
  // face from infinity.
  const Incidence& vertex_edges() const { return vertex_edges_; }
  const Incidence& face_edges() const { return face_edges_; }
  // The number of lines below each face, with repeated ones but without vertical ones.
  const std::vector<Id>& face_levels() const { return face_levels_; }

  IntegerVector vertex(Id id) const { return lines_.crossing(crossing_at(id)); }
  std::vector<double> rounded_vertices() const;  // by rows

  // The dimension and the id of the part that holds each point, by rows.
  std::vector<Id> locate(const Points& points) const;

 private:
  void replay(const std::deque<Levels>& vertices);
  void list_face_edges();
  Pair crossing_at(Id vertex) const;
  Id edge_abreast(const Probe& point, std::size_t level) const;
  std::array<Id, 2> place_of(const Probe& point) const;

  const Lines& lines_;
  std::vector<Id> first_edge_;  // by level of the distinct lines, with the end last
  std::vector<Edge> edges_;
  Incidence vertex_edges_;
  Incidence face_edges_;
  std::vector<Id> face_levels_;
};

}  // namespace leadline::arrangements
