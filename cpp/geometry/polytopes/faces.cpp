#include "geometry/polytopes/faces.hpp"

#include <algorithm>
#include <utility>

#include "support/job.hpp"

namespace leadline::polytopes {

std::vector<Face> facets_of(const Polytope& polytope, const std::vector<Index>& vertices) {
  std::vector<std::pair<Index, Index>> incidences;
  for (const Index vertex : vertices) {
    for (const Index plane : polytope.planes_at(vertex)) incidences.emplace_back(plane, vertex);
  }
  std::ranges::sort(incidences);
  std::vector<Face> faces;
  for (const auto& [plane, vertex] : incidences) {
    if (faces.empty() || faces.back().plane != plane) faces.push_back({plane, {}});
    faces.back().vertices.push_back(vertex);
  }
  std::erase_if(faces, [&](const Face& face) { return face.vertices.size() == vertices.size(); });

  // A facet is a face that lies in no larger one.
  std::ranges::sort(faces, std::greater{}, [](const Face& f) { return f.vertices.size(); });
  std::vector<Face> facets;
  std::vector<std::vector<Index>> facets_at(vertices.size());
  const auto at = [&](Index vertex) -> std::vector<Index>& {
    return facets_at[std::ranges::lower_bound(vertices, vertex) - vertices.begin()];
  };
  for (Face& face : faces) {
    checkpoint();
    const auto holds = [&](Index f) {
      return std::ranges::includes(facets[f].vertices, face.vertices);
    };
    if (std::ranges::any_of(at(face.vertices[0]), holds)) continue;
    for (const Index vertex : face.vertices)
      at(vertex).push_back(static_cast<Index>(facets.size()));
    facets.push_back(std::move(face));
  }
  return facets;
}

std::vector<Index> planes_holding_all(const Polytope& polytope) {
  const std::vector<Index> vertices = polytope.vertices();
  if (vertices.empty()) return {};
  std::vector<Index> planes = polytope.planes_at(vertices[0]);
  for (const Index vertex : vertices) {
    std::erase_if(planes, [&](Index plane) {
      return !std::ranges::binary_search(polytope.planes_at(vertex), plane);
    });
  }
  return planes;
}

Echelon equations_of(const Polytope& polytope) {
  Echelon equations(polytope.chart().dimension() + 1);
  for (const Index plane : planes_holding_all(polytope)) {
    equations.add(polytope.planes()[plane].exact());
  }
  return equations;
}

std::vector<Index> plane_names(const Polytope& polytope) {
  std::vector<Index> planes = planes_holding_all(polytope);
  for (const Face& facet : facets_of(polytope, polytope.vertices())) planes.push_back(facet.plane);
  std::vector<Index> names;
  for (const Index plane : planes) polytope.planes()[plane].append_name(names);
  return names;
}

int dimension_of(const Polytope& polytope) {
  if (polytope.is_empty()) return -1;
  return static_cast<int>(polytope.chart().dimension() - equations_of(polytope).rank());
}

std::vector<std::vector<Precise>> precise_vertices(const Polytope& polytope) {
  const std::vector<Index> vertices = polytope.vertices();
  std::vector<std::vector<Precise>> points(vertices.empty() ? 0 : vertices.back() + 1);
  for (const Index vertex : vertices) {
    checkpoint();
    points[vertex] = polytope.precise(vertex);
  }
  return points;
}

UserUnits::UserUnits(const Chart& chart) {
  for (const Point& form : chart.user_columns()) {
    columns_.emplace_back();
    for (const Rational& term : form) columns_.back().push_back(Precise::of(term));
  }
}

std::vector<Precise> UserUnits::operator()(std::span<const Precise> coordinates) const {
  std::vector<Precise> user;
  user.reserve(columns_.size());
  for (const std::vector<Precise>& form : columns_) {
    Precise sum = form[0];
    for (std::size_t a = 0; a < coordinates.size(); ++a) sum = sum + form[a + 1] * coordinates[a];
    user.push_back(sum);
  }
  return user;
}

Point user_vertex(const Polytope& polytope, Index vertex) {
  checkpoint();
  return polytope.chart().to_user(coordinates_of(polytope.exact(vertex)));
}

SortedVertices::SortedVertices(const Polytope& polytope) : order(polytope.vertices()) {
  const std::vector<std::vector<Precise>> points = precise_vertices(polytope);
  const UserUnits to_user(polytope.chart());
  std::vector<std::vector<double>> rows(points.size());
  for (const Index vertex : order) {
    checkpoint();
    const std::vector<Precise> user = to_user(points[vertex]);
    Point exact;
    for (std::size_t j = 0; j < user.size(); ++j) {
      const std::optional<double> nearest = user[j].nearest();
      if (!nearest && exact.empty()) exact = user_vertex(polytope, vertex);
      rows[vertex].push_back(nearest ? *nearest : nearest_double(exact[j]));
    }
  }
  std::ranges::sort(order, [&](Index a, Index b) {
    if (rows[a] != rows[b]) return rows[a] < rows[b];
    return user_vertex(polytope, a) < user_vertex(polytope, b);
  });
  for (const Index v : order) rounded.insert(rounded.end(), rows[v].begin(), rows[v].end());
}

Halfspaces::Halfspaces(const Polytope& polytope) {
  const Chart& chart = polytope.chart();
  Echelon flat(chart.user_columns().size() + 1, chart.user_equations());
  for (const Index plane : planes_holding_all(polytope)) {
    flat.add(chart.form_to_user(polytope.planes()[plane].exact()));
  }
  const std::vector<Index> order = SortedVertices(polytope).order;
  std::vector<Index> positions(std::ranges::max(order) + 1);
  for (Index i = 0; i < order.size(); ++i) positions[order[i]] = i;

  std::vector<Face> facets = facets_of(polytope, polytope.vertices());
  for (Face& facet : facets) {
    for (Index& vertex : facet.vertices) vertex = positions[vertex];
    std::ranges::sort(facet.vertices);
  }
  std::ranges::sort(facets, {}, &Face::vertices);
  for (Face& facet : facets) {
    // Of all forms that agree on the flat, the one without the columns that the flat determines.
    Echelon within = flat;
    within.add(chart.form_to_user(polytope.planes()[facet.plane].exact()));
    IntegerVector row = primitive(within.reduced().back());
    rows.push_back(flat.pivot().sign() > 0 ? std::move(row) : negated(std::move(row)));
    vertices.push_back(std::move(facet.vertices));
    checkpoint();
  }
  for (const IntegerVector& equation : flat.reduced()) {
    rows.push_back(primitive(equation));
    rows.push_back(negated(rows.back()));
  }
  std::sort(rows.begin() + std::ssize(facets), rows.end());
}

std::vector<std::uint8_t> contains(const Chart& chart, const std::vector<Plane>& planes,
                                   const Queries& queries) {
  constexpr std::size_t kBlock = 1 << 16;
  const std::size_t size = queries.at(0).size();
  const bool is_flat = chart.dimension() < queries.size();
  enum : std::uint8_t { kOutside, kInside, kDoubtful };
  std::vector<std::uint8_t> answers(size);
  Progress progress(static_cast<double>(size));
  parallel_for(size, 1 + kBlock / (planes.size() + 16), [&](std::size_t begin, std::size_t end) {
    for (std::size_t query = begin; query < end; ++query) {
      const Spot spot = chart.spot(queries, query);
      std::uint8_t answer = kInside;
      for (auto plane = planes.begin(); plane != planes.end() && answer != kOutside; ++plane) {
        const Bounded height = plane->form().at(spot);
        if (!height.is_within(1)) answer = kDoubtful;
        if (height.value > height.error) answer = kOutside;
      }
      const bool is_off = answer == kInside && is_flat && !chart.locate(queries, query);
      answers[query] = is_off ? std::uint8_t{kOutside} : answer;
    }
    progress.advance(static_cast<double>(end - begin));
  });
  // On one thread, since planes compute their exact forms on demand.
  for (std::size_t query = 0; query < size; ++query) {
    if (answers[query] != kDoubtful) continue;
    checkpoint();
    const Spot spot = chart.spot(queries, query);
    const std::optional<IntegerVector> point = chart.locate(queries, query);
    answers[query] =
        point && std::ranges::all_of(planes, [&](const Plane& plane) {
          return plane.form().at(spot).is_within(1) || dot(plane.exact(), *point).sign() <= 0;
        });
  }
  return answers;
}

}  // namespace leadline::polytopes
