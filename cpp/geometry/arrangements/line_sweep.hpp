// Sweeps of lines in any position: one event at a time, or to the end.
#pragma once

#include <array>
#include <optional>
#include <variant>

#include "geometry/arrangements/lines.hpp"
#include "geometry/sweep.hpp"

namespace leadline::arrangements {

// It borrows the lines. Identical ones all take part.
class LineSweep {
 public:
  struct Event {
    std::vector<Index> lines;  // from the bottom up, before the vertex
    Index level;
    IntegerVector point;
  };

  LineSweep(const Lines& lines, SweepMethod method);

  // Passes the next vertex, if there is one.
  std::optional<Event> step();

  std::span<const Index> order() const;

 private:
  using Sweep = std::variant<TopologicalSweep<Lines>, PlaneSweep<Lines>>;

  const Lines& lines_;
  Sweep sweep_;
};

// The numbers of vertices, edges and faces, in O(n) memory.
std::array<Count, 3> count_faces(const Lines& lines, SweepMethod method);

// Calls visit(levels) on each vertex of the distinct lines, and reports progress.
template <class Visit>
void sweep_distinct(const Lines& lines, SweepMethod method, const Visit& visit) {
  constexpr Count kCrossingsPerReport = 1 << 16;
  Progress progress(static_cast<double>(lines.crossings()));
  Count crossings = 0;
  sweep(method, lines, lines.without_copies(lines.far_left()),
        lines.without_copies(lines.far_right()), [&](const Vertex& vertex) {
          visit(vertex.levels);
          crossings += pairs_among(vertex.levels.size());
          if (crossings >= kCrossingsPerReport) progress.advance(std::exchange(crossings, 0));
        });
}

}  // namespace leadline::arrangements
