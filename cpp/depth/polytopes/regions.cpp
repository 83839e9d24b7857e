#include "depth/polytopes/regions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/direction_search.hpp"
#include "geometry/polytopes/level.hpp"
#include "geometry/polytopes/subsets.hpp"
#include "geometry/polytopes/support.hpp"
#include "support/job.hpp"

namespace leadline::polytopes {
namespace {

WeightBounds search_from(const Chart& chart, const IntegerVector& point, SearchLimits limits) {
  const Vectors vectors = vectors_from(chart.to_table(point), chart.table(), chart.weights());
  return search_directions(vectors, limits);
}

// A point has a halfspace with no more than itself and half of the other rows.
Index most_possible(const Chart& chart) {
  return static_cast<Index>((chart.row_count() + std::ranges::max(chart.weights())) / 2);
}

std::vector<Plane> joined(std::span<const std::vector<Plane>> groups) {
  std::vector<Plane> all;
  for (const std::vector<Plane>& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

// From the top down, since shallower regions have far more vertices.
Region deepest_of_few(const Chart& chart) {
  const std::vector<std::vector<Plane>> groups = planes_by_weight(chart, most_possible(chart));
  for (auto count = static_cast<Index>(groups.size());; --count) {
    if (count < groups.size() && groups[count].empty()) continue;
    Region region{count, Polytope(chart)};
    region.polytope.cut_all(joined(std::span(groups).first(count)));
    if (!region.polytope.is_empty()) return region;
  }
}

// Cuts until every vertex is deep enough.
void certify(Polytope& polytope, Index count) {
  const Chart& chart = polytope.chart();
  const std::size_t batch = available_workers() == 1 ? 1 : 4 * available_workers();
  Progress progress(1);
  double reported = 0;
  for (;;) {
    std::vector<Index> doubtful = polytope.vertices();
    std::erase_if(doubtful, [&](Index vertex) { return polytope.is_marked(vertex); });
    if (doubtful.empty()) return;
    // A number that has been given to a new vertex is as good as any other.
    while (!doubtful.empty()) {
      std::vector<Index> vertices;
      std::vector<IntegerVector> points;
      for (; !doubtful.empty() && vertices.size() < batch; doubtful.pop_back()) {
        if (!polytope.has_vertex(doubtful.back())) continue;
        vertices.push_back(doubtful.back());
        points.push_back(polytope.exact(doubtful.back()));
      }
      std::vector<std::optional<Plane>> cuts(vertices.size());
      parallel_for(cuts.size(), 1, [&](std::size_t i, std::size_t) {
        cuts[i] = separate(chart, points[i], count);
      });
      for (std::size_t i = 0; i < cuts.size(); ++i) {
        if (!cuts[i]) polytope.mark(vertices[i]);
      }
      for (std::optional<Plane>& cut : cuts) {
        if (cut) polytope.cut(std::move(*cut));
      }
      const auto proved = static_cast<double>(polytope.marked());
      const double share = std::max(reported, proved / static_cast<double>(polytope.size() + 1));
      progress.advance(share - std::exchange(reported, share));
    }
  }
}

// The mean of the vertices, in floats; or one of them, if floats cannot hold it.
IntegerVector middle_of(const Polytope& polytope) {
  const std::vector<Index> vertices = polytope.vertices();
  std::vector<Scalar> sums(polytope.chart().dimension() + 1);
  for (const Index vertex : vertices) {
    sums[0].rounded += 1;
    const std::vector<double>& coordinates = polytope.spot(vertex).coordinates;
    for (std::size_t j = 1; j < sums.size(); ++j) sums[j].rounded += coordinates[j - 1];
  }
  const bool fits = std::ranges::all_of(sums, [](Scalar x) { return std::isfinite(x.rounded); });
  return fits ? to_integers(sums) : polytope.exact(vertices[0]);
}

// Looks for ever deeper points, of at least some count.
class Ascent {
 public:
  Ascent(const Chart& chart, Index least) : hopes_(chart), least_(least) {
    probe_.resize(chart.dimension() + 1);
    probe_[0] = 1;
  }

  // A point deeper than the last, if there is one.
  std::optional<DeepPoint> next() {
    const Chart& chart = hopes_.chart();
    while (!hopes_.is_empty() && least_ <= chart.row_count()) {
      if (probe_.empty()) probe_ = middle_of(hopes_);
      IntegerVector point = std::exchange(probe_, {});
      WeightBounds found = search_from(chart, point, {});
      const Index count = found.upper;
      const bool is_deeper = count >= least_;
      if (is_deeper) least_ = count + 1;
      if (least_ <= chart.row_count()) {
        cuts_.push_back(supporting_plane(chart, chart.form_along(found.direction), point, least_));
        // Rounding can put the middle outside a thin polytope. A vertex is always cut off.
        if (!hopes_.cut(cuts_.back())) probe_ = hopes_.exact(hopes_.vertices().front());
      }
      if (is_deeper) return DeepPoint{std::move(point), count};
    }
    return std::nullopt;
  }

  // The cuts so far that hold the region of this count.
  std::vector<Plane> cuts_around(Index count) const {
    std::vector<Plane> planes;
    for (const Plane& plane : cuts_) {
      if (weight_outside(hopes_.chart(), plane) < count) planes.push_back(plane);
    }
    return planes;
  }

 private:
  Polytope hopes_;  // holds every point of count least_ or more
  Index least_;
  IntegerVector probe_;
  std::vector<Plane> cuts_;
};

}  // namespace

std::optional<Plane> separate(const Chart& chart, const IntegerVector& point, Index count) {
  const WeightBounds found = search_from(chart, point, {.ceiling = count});
  if (found.upper >= count) return std::nullopt;
  return supporting_plane(chart, chart.form_along(found.direction), point, count);
}

std::optional<std::vector<Plane>> list_planes(const Chart& chart, Index count) {
  if (std::optional<std::vector<Plane>> planes = walk_level(chart, count)) return planes;
  if (has_few_subsets(chart)) return joined(planes_by_weight(chart, count));
  return std::nullopt;
}

Region region_at(const Chart& chart, Index count) {
  Region region{count, Polytope(chart)};
  if (count > most_possible(chart)) {
    region.polytope.clear();
  } else if (std::optional<std::vector<Plane>> planes = list_planes(chart, count)) {
    region.polytope.cut_all(std::move(*planes));
  } else if (chart.dimension() > 0) {
    region.polytope.cut_all(propose_level(chart, count));
    certify(region.polytope, count);
  }
  return region;
}

Region deepest_region(const Chart& chart) {
  if (has_few_subsets(chart)) return deepest_of_few(chart);
  Region region{static_cast<Index>(chart.row_count()), Polytope(chart)};
  if (chart.dimension() == 0) return region;
  Ascent ascent(chart, 1);
  while (const std::optional<DeepPoint> deeper = ascent.next()) region.count = deeper->count;
  region.polytope.cut_all(ascent.cuts_around(region.count));
  // Each further dimension makes the search at all the vertices about ten times as slow.
  if (level_size(chart, region.count) < std::pow(10, chart.dimension())) {
    if (std::optional<std::vector<Plane>> planes = walk_level(chart, region.count)) {
      region.polytope.cut_all(std::move(*planes));
      return region;
    }
  }
  certify(region.polytope, region.count);
  return region;
}

DeepPoint centerpoint(const Chart& chart) {
  const auto rows = static_cast<Index>(chart.row_count());
  if (chart.dimension() == 0) return {{1}, rows};
  const auto columns = static_cast<Index>(chart.user_columns().size());
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): Rado's theorem
  return Ascent(chart, (rows + columns) / (columns + 1)).next().value();
}

}  // namespace leadline::polytopes
