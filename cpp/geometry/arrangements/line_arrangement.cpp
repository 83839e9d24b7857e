#include "geometry/arrangements/line_arrangement.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/arrangements/line_sweep.hpp"

namespace leadline::arrangements {
namespace {

// An edge stands in four lists. Faces are as many as edges less vertices, and take two ids each.
double bytes_for(double edges) { return edges * (sizeof(LineArrangement::Edge) + 6 * sizeof(Id)); }

// Turns counts into the sums of those before them. Returns the sum of all.
Id start_from_counts(std::vector<Id>& counts) {
  Id sum = 0;
  for (Id& count : counts) sum += std::exchange(count, sum);
  return sum;
}

}  // namespace

LineArrangement::LineArrangement(const Lines& lines, Budget budget) : lines_(lines) {
  // There are at most two edges for each crossing, so parallel lines need no forecast.
  const auto most_edges = static_cast<double>(lines.size() + 2 * lines.crossings());
  budget.forecast(lines.planes(), [&](const Census& census) {
    return bytes_for(std::min(census.faces[1], most_edges));
  });
  std::deque<Levels> vertices;
  std::size_t edges = lines.size();
  sweep_distinct(lines, SweepMethod::topological, [&](Levels levels) {
    vertices.push_back(levels);
    edges += levels.size();
    budget.check(bytes_for(static_cast<double>(edges)), 2 * edges);
  });
  replay(vertices);
  vertices = {};
  list_face_edges();
}

void LineArrangement::replay(const std::deque<Levels>& vertices) {
  std::vector<Index> order = lines_.without_copies(lines_.far_left());
  std::vector<Id> weights(lines_.size());
  for (const Index line : lines_.first_copies()) weights[line] += !lines_.is_vertical(line);

  // These first count what each level or gap has, and then hold its current id.
  std::vector<Id> edge(order.size(), 1);
  std::vector<Id> face(order.size() + 1, 1);
  std::vector<Id> vertex(order.size());  // by its lowest level
  std::vector<Id> slot(order.size());    // in vertex_edges_
  for (const Levels levels : vertices) {
    ++vertex[levels.begin];
    slot[levels.begin] += 2 * levels.size();
    for (Index level = levels.begin; level < levels.end; ++level) ++edge[level];
    for (Index gap = levels.begin + 1; gap < levels.end; ++gap) ++face[gap];
  }
  checkpoint();
  edges_.resize(start_from_counts(edge));
  checkpoint();
  face_levels_.resize(start_from_counts(face));
  vertex_edges_.indices.resize(start_from_counts(slot));
  vertex_edges_.offsets.assign(start_from_counts(vertex) + 1, vertex_edges_.indices.size());
  first_edge_ = edge;
  first_edge_.push_back(edges_.size());

  const auto open_edge = [&](Index level, Id tail) {
    const Index line = order[level];
    edges_[edge[level]] = {static_cast<Id>(line), tail, kInfinity, face[level], face[level + 1]};
    face_levels_[face[level + 1]] = face_levels_[face[level]] + weights[line];
  };
  for (Index level = 0; level < order.size(); ++level) open_edge(level, kInfinity);
  auto next = vertices.begin();
  interruptible_for(vertices.size(), [&](std::size_t) {
    const Levels levels = *next++;
    const Id id = vertex[levels.begin]++;
    Id leaving = vertex_edges_.offsets[id] = slot[levels.begin];
    Id arriving = slot[levels.begin] += 2 * levels.size();
    std::reverse(order.begin() + levels.begin, order.begin() + levels.end);
    for (Index gap = levels.begin + 1; gap < levels.end; ++gap) ++face[gap];
    for (Index level = levels.begin; level < levels.end; ++level) {
      edges_[edge[level]].head = id;
      vertex_edges_.indices[--arriving] = edge[level];
      vertex_edges_.indices[leaving++] = ++edge[level];
      open_edge(level, id);
    }
  });
}

// Edges come in the order of the faces above them, and also of those below them.
void LineArrangement::list_face_edges() {
  std::vector<Id>& list = face_edges_.indices;
  list.reserve(2 * edges_.size());
  face_edges_.offsets.reserve(face_levels_.size() + 1);
  const Id end = static_cast<Id>(edges_.size());
  Id floor = 0;
  Id roof = 0;
  interruptible_for(face_levels_.size(), [&](Id face) {
    const Id floor_begin = floor;
    const Id roof_begin = roof;
    while (floor < end && edges_[floor].above == face) list.push_back(floor++);
    while (roof < end && edges_[roof].below == face) ++roof;
    for (Id edge = roof; edge > roof_begin;) list.push_back(--edge);
    const bool opens_to_the_right = floor > floor_begin && edges_[floor - 1].head == kInfinity;
    if (opens_to_the_right) {
      const auto begin = list.begin() + face_edges_.offsets.back();
      std::rotate(begin, begin + (floor - floor_begin), list.end());
    }
    face_edges_.close();
  });
}

Pair LineArrangement::crossing_at(Id vertex) const {
  const auto leaving = vertex_edges_[vertex];
  return {static_cast<Index>(edges_[leaving[1]].line), static_cast<Index>(edges_[leaving[0]].line)};
}

std::vector<double> LineArrangement::rounded_vertices() const {
  std::vector<double> coordinates(2 * vertex_edges_.size());
  Progress progress(vertex_edges_.size());
  parallel_for(vertex_edges_.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
    for (std::size_t id = begin; id < end; ++id) {
      std::ranges::copy(lines_.rounded_crossing(crossing_at(id)), &coordinates[2 * id]);
    }
    progress.advance(end - begin);
  });
  return coordinates;
}

// The first edge of the level that does not end before the point.
Id LineArrangement::edge_abreast(const Probe& point, std::size_t level) const {
  Id first = first_edge_[level];
  for (Id last = first_edge_[level + 1] - 1; first < last;) {
    const Id middle = std::midpoint(first, last);
    if (lines_.compare(point, crossing_at(edges_[middle].head)) > 0) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

std::array<Id, 2> LineArrangement::place_of(const Probe& point) const {
  Id face = 0;
  for (std::size_t low = 0, high = first_edge_.size() - 1; low < high;) {
    const std::size_t level = std::midpoint(low, high);
    const Id id = edge_abreast(point, level);
    const Edge& edge = edges_[id];
    const int side = lines_.planes().side(edge.line, point);
    if (side == 0) {
      const bool is_head = edge.head != kInfinity && !lines_.compare(point, crossing_at(edge.head));
      return is_head ? std::array{0, edge.head} : std::array{1, id};
    }
    if (side > 0) {
      low = level + 1;
      face = edge.above;
    } else {
      high = level;
      face = edge.below;
    }
  }
  return {2, face};
}

std::vector<Id> LineArrangement::locate(const Points& points) const {
  std::vector<Id> places(2 * points.size());
  Progress progress(points.size());
  parallel_for(points.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::ranges::copy(place_of(lines_.planes().probe(points.rows[i])), &places[2 * i]);
    }
    progress.advance(end - begin);
  });
  return places;
}

}  // namespace leadline::arrangements
