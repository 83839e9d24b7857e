#include "geometry/polytopes/polytope.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <stdexcept>
#include <string>
#include <utility>

#include "support/job.hpp"

namespace leadline::polytopes {
namespace {

bool is_sharp(const Spot& spot) { return spot.error < 0x1p-24 * spot.size; }

}  // namespace

Polytope::Polytope(const Chart& chart)
    : chart_(&chart),
      planes_(bounding_planes(chart)),
      vertices_(planes_.size()),
      summits_(chart.size()) {
  for (Index v = 0; v < vertices_.size(); ++v) {
    std::vector<Index> others = identity_order(vertices_.size());
    std::erase(others, v);
    vertices_[v].planes = vertices_[v].neighbors = others;
    locate(v);
  }
}

std::vector<Index> Polytope::vertices() const {
  std::vector<Index> all = identity_order(vertices_.size());
  std::erase_if(all, [&](Index v) { return vertices_[v].is_vacant; });
  return all;
}

const IntegerVector& Polytope::exact(Index vertex) const {
  const Vertex& v = vertices_[vertex];
  if (!v.exact.empty()) return v.exact;
  Echelon echelon(chart_->dimension() + 1);
  for (const Index plane : v.basis) echelon.add(planes_[plane].exact());
  IntegerVector point = std::move(echelon.null_space().at(0));
  v.exact = point[0].sign() > 0 ? std::move(point) : negated(std::move(point));
  return v.exact;
}

std::vector<Precise> Polytope::precise(Index vertex) const {
  const auto write = [&](Index plane, Precise* out) {
    std::ranges::copy(planes_[plane].precise(), out);
  };
  if (precise_solver_.solve(vertices_[vertex].basis, chart_->dimension() + 1, write)) {
    const std::span<const Precise> point = precise_solver_.as_point();
    return {point.begin(), point.end()};
  }
  std::vector<Precise> point;
  for (const Rational& x : coordinates_of(exact(vertex))) point.push_back(Precise::of(x));
  return point;
}

void Polytope::locate(Index vertex) {
  Vertex& v = vertices_[vertex];
  const std::size_t d = chart_->dimension();
  v.exact.clear();
  const auto write = [&](Index plane, Bounded* out) {
    std::ranges::copy(planes_[plane].form().terms(), out);
  };
  if (solver_.solve(v.planes, d + 1, write)) {
    v.basis.assign(solver_.basis().begin(), solver_.basis().end());
    v.spot.assign(solver_.as_point());
    if (is_sharp(v.spot)) return;
  } else {
    v.basis.clear();
    Echelon echelon(d + 1);
    for (const Index plane : v.planes) {
      if (echelon.rank() < d && echelon.add(planes_[plane].exact())) v.basis.push_back(plane);
    }
  }
  std::vector<Bounded> coordinates;
  for (const Precise& x : precise(vertex)) {
    coordinates.push_back({x.value, 2 * (x.error + std::abs(x.low))});
  }
  v.spot.assign(coordinates);
  if (!is_sharp(v.spot)) v.spot = Spot(exact(vertex));
}

// A vertex at which the plane's form seems to be greatest.
Index Polytope::climb(const Plane& plane) {
  const Form& form = plane.form();
  Index top = newest_;
  double height = form.value_at(spot(top));
  const auto try_vertex = [&](Index v) {
    if (const double other = form.value_at(spot(v)); other > height) {
      height = other;
      top = v;
    }
  };
  for (const Index site : plane.sites()) {
    if (!vertices_[summits_[site]].is_vacant) try_vertex(summits_[site]);
  }
  for (Index from = ~Index{0}; from != top;) {
    from = top;
    for (const Index v : vertices_[from].neighbors) try_vertex(v);
  }
  for (const Index site : plane.sites()) summits_[site] = top;
  return top;
}

// Whatever the data, planes share sites, and so meet in ties. If m independent planes at a vertex
// share d + 1 - m sites, then the vertex is in the flat of those, and on any plane through them.
bool Polytope::lies_on_sites_of(const Plane& plane, const Vertex& vertex) const {
  const std::vector<Index>& sites = plane.sites();
  const std::size_t d = sites.size();
  constexpr std::size_t kMost = 12;
  if (d > kMost) return false;
  unsigned shared[kMost] = {};
  for (std::size_t b = 0; b < d; ++b) {
    for (const Index site : planes_[vertex.basis[b]].sites()) {
      for (std::size_t s = 0; s < d; ++s) shared[b] |= unsigned{sites[s] == site} << s;
    }
  }
  const auto extends = [&](const auto& self, std::size_t next, unsigned common,
                           int needed) -> bool {
    const int size = std::popcount(common);
    if (size >= needed) return true;
    for (std::size_t b = next; size + static_cast<int>(d - b) >= needed; ++b) {
      if (self(self, b + 1, common & shared[b], needed - 1)) return true;
    }
    return false;
  };
  return extends(extends, 0, (1U << d) - 1, static_cast<int>(d) + 1);
}

int Polytope::side_of(const Plane& plane, Index vertex) const {
  const Bounded height = plane.form().at(spot(vertex));
  if (height.is_within(1)) return height.value > 0 ? 1 : -1;
  if (lies_on_sites_of(plane, vertices_[vertex])) return 0;
  checkpoint();
  return dot(plane.exact(), exact(vertex)).sign();
}

// Finds the vertices outside the plane and on it. Those above any level are connected, so it is
// enough to spread from one vertex to all that may be as high as it is, or as high as the plane.
void Polytope::survey(const Plane& plane) {
  const Index top = climb(plane);
  const Bounded summit = plane.form().at(spot(top));
  const double lowest = summit.value - summit.error;
  const double level = std::isnan(lowest) ? -HUGE_VAL : std::min(lowest, 0.0);
  outside_.clear();
  facet_.clear();
  visited_.assign(1, top);
  vertices_[top].visit = ++visit_;
  for (std::size_t i = 0; i < visited_.size(); ++i) {
    const Index at = visited_[i];
    const int side = vertices_[at].side = side_of(plane, at);
    if (side >= 0) (side > 0 ? outside_ : facet_).push_back(at);
    for (const Index next : vertices_[at].neighbors) {
      Vertex& neighbor = vertices_[next];
      if (std::exchange(neighbor.visit, visit_) == visit_) continue;
      neighbor.side = -1;
      const Bounded height = plane.form().at(neighbor.spot);
      if (!(height.value + height.error < level)) visited_.push_back(next);
    }
  }
}

Index Polytope::add_vertex_between(Index outer, Index inner) {
  if (vacant_.empty()) {
    if (vertices_.size() == kMaxVertices) {
      throw std::length_error("this region needs more than " + std::to_string(kMaxVertices) +
                              " vertices; halfspace_depth tells which points lie in it");
    }
    vacant_.push_back(static_cast<Index>(vertices_.size()));
    vertices_.emplace_back();
  }
  const Index added = vacant_.back();
  vacant_.pop_back();
  Vertex& vertex = vertices_[added];
  vertex.is_vacant = vertex.is_marked = false;
  vertex.neighbors.assign(1, inner);
  *std::ranges::find(vertices_[inner].neighbors, outer) = added;
  vertex.planes.clear();
  std::ranges::set_intersection(planes_at(outer), planes_at(inner),
                                std::back_inserter(vertex.planes));
  vertex.planes.push_back(static_cast<Index>(planes_.size() - 1));
  locate(added);
  return added;
}

// Two vertices share an edge unless a third lies on all the planes that they share.
void Polytope::link(Index position) {
  Vertex& vertex = vertices_[facet_[position]];
  const std::size_t older = vertex.planes.size() - 1;
  const std::size_t words = (older + 63) / 64;
  if (shared_.size() < words * facet_.size()) shared_.resize(words * facet_.size());
  touched_.clear();
  for (std::size_t p = 0; p < older; ++p) {
    for (const Index other : facet_on_plane_[vertex.planes[p]]) {
      if (shared_counts_[other]++ == 0) touched_.push_back(other);
      shared_[other * words + p / 64] |= std::uint64_t{1} << (p % 64);
    }
  }
  candidates_.clear();
  for (const Index other : touched_) {
    if (other != position && shared_counts_[other] + 2 >= chart_->dimension()) {
      candidates_.push_back(other);
    }
  }
  for (const Index other : candidates_) {
    const auto covers = [&](Index third) {
      for (std::size_t w = 0; w < words; ++w) {
        if (shared_[other * words + w] & ~shared_[third * words + w]) return false;
      }
      return third != other;
    };
    if (std::ranges::any_of(candidates_, covers)) continue;
    if (std::ranges::count(vertex.neighbors, facet_[other]) == 0) {
      vertex.neighbors.push_back(facet_[other]);
    }
  }
  for (const Index other : touched_) {
    shared_counts_[other] = 0;
    for (std::size_t w = 0; w < words; ++w) shared_[other * words + w] = 0;
  }
}

void Polytope::link_facet() {
  if (facet_.size() <= 2) {
    for (std::size_t i = 0; facet_.size() == 2 && i < 2; ++i) {
      std::vector<Index>& neighbors = vertices_[facet_[i]].neighbors;
      if (std::ranges::count(neighbors, facet_[1 - i]) == 0) neighbors.push_back(facet_[1 - i]);
    }
    return;
  }
  facet_on_plane_.resize(planes_.size());
  shared_counts_.assign(facet_.size(), 0);
  for (Index i = 0; i < facet_.size(); ++i) {
    for (const Index plane : planes_at(facet_[i])) facet_on_plane_[plane].push_back(i);
  }
  for (Index i = 0; i < facet_.size(); ++i) {
    if (i % 64 == 63) checkpoint();
    link(i);
  }
  for (const Index vertex : facet_) {
    for (const Index plane : planes_at(vertex)) facet_on_plane_[plane].clear();
  }
}

bool Polytope::cut(Plane plane) {
  if (is_empty()) return false;
  survey(plane);
  if (outside_.empty()) return false;
  for (const Index vertex : facet_) {
    vertices_[vertex].planes.push_back(static_cast<Index>(planes_.size()));
  }
  planes_.push_back(std::move(plane));
  for (const Index outer : outside_) {
    checkpoint();
    // By position, since new vertices move the old ones in memory.
    for (std::size_t i = 0; i < vertices_[outer].neighbors.size(); ++i) {
      const Index next = vertices_[outer].neighbors[i];
      const int side = vertices_[next].side;
      if (side < 0) facet_.push_back(add_vertex_between(outer, next));
      if (side == 0) std::erase(vertices_[next].neighbors, outer);
    }
  }
  for (const Index outer : outside_) {
    vertices_[outer].is_vacant = true;
    marked_ -= vertices_[outer].is_marked;
  }
  vacant_.insert(vacant_.end(), outside_.begin(), outside_.end());
  if (!facet_.empty()) newest_ = facet_[0];
  link_facet();
  return true;
}

// Those that pass nearest to the middle go first: they leave the least for the others to cut. But
// in many dimensions, fewer vertices come and go if planes that share sites follow each other.
void Polytope::cut_all(std::vector<Plane> planes) {
  constexpr std::size_t kCrowdedDimension = 7;
  std::vector<std::pair<double, Index>> order;
  for (Index i = 0; i < planes.size(); ++i) {
    const std::vector<Bounded>& terms = planes[i].form().terms();
    double squares = 0;
    for (const Bounded& term : std::span(terms).subspan(1)) squares += term.value * term.value;
    const double distance = -terms[0].value / std::sqrt(squares);
    order.emplace_back(std::isnan(distance) ? 0 : distance, i);
  }
  std::ranges::sort(order);
  if (chart_->dimension() >= kCrowdedDimension) {
    std::ranges::sort(order, [&](const auto& a, const auto& b) {
      return planes[a.second].sites() < planes[b.second].sites();
    });
  }
  Progress progress(static_cast<double>(planes.size()));
  for (const auto& [distance, i] : order) {
    if (is_empty()) return;
    cut(std::move(planes[i]));
    progress.advance();
  }
}

void Polytope::clear() {
  vertices_.clear();
  vacant_.clear();
}

}  // namespace leadline::polytopes
