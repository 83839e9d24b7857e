// What a finished polytope looks like, in the user's units. No result depends on the order in
// which it was cut.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/polytopes/polytope.hpp"

namespace leadline::polytopes {

struct Face {
  Index plane;
  std::vector<Index> vertices;  // in increasing order
};

// The facets of the face that has these vertices, which are in increasing order.
std::vector<Face> facets_of(const Polytope& polytope, const std::vector<Index>& vertices);

// The planes that hold every vertex, if there is a vertex; and their forms.
std::vector<Index> planes_holding_all(const Polytope& polytope);
Echelon equations_of(const Polytope& polytope);

// The names of planes that bound it: those that hold it all, and one for each facet.
std::vector<Index> plane_names(const Polytope& polytope);

// -1 if it is empty.
int dimension_of(const Polytope& polytope);

// The coordinates of each vertex in the chart, by its number.
std::vector<std::vector<Precise>> precise_vertices(const Polytope& polytope);

// A point of the chart in the user's units.
class UserUnits {
 public:
  explicit UserUnits(const Chart& chart);
  std::vector<Precise> operator()(std::span<const Precise> coordinates) const;

 private:
  std::vector<std::vector<Precise>> columns_;
};

// In lexicographic order of their rounded coordinates, and then of their exact ones.
struct SortedVertices {
  explicit SortedVertices(const Polytope& polytope);

  std::vector<Index> order;
  std::vector<double> rounded;  // a row for each
};

Point user_vertex(const Polytope& polytope, Index vertex);

// Rows (normal, offset). If it is flat, opposite pairs hold it there, and come last.
struct Halfspaces {
  explicit Halfspaces(const Polytope& polytope);

  IntegerMatrix rows;
  std::vector<std::vector<Index>> vertices;  // for each facet, positions among the sorted vertices
};

// Whether each query is on the chart's flat, and inside or on every plane.
std::vector<std::uint8_t> contains(const Chart& chart, const std::vector<Plane>& planes,
                                   const Queries& queries);

}  // namespace leadline::polytopes
