#include "regression/lms/line.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "geometry/sweep.hpp"
#include "regression/lms/slab_search.hpp"
#include "regression/slope_selection.hpp"

namespace leadline::lms {
namespace {

constexpr std::size_t kMostRowsToSweep = 200'000;

void sweep_strips(const DualLines& lines, const Slab& whole, Index h, LmsMethod method,
                  BestStrip& best) {
  if (lines.size() > kMostRowsToSweep) {
    throw std::length_error("a sweep takes quadratic time, and so at most " +
                            std::to_string(kMostRowsToSweep) +
                            " rows; method='branch_and_bound' gives the same fit");
  }
  Progress progress(static_cast<double>(whole.crossings()));
  Count unreported = 0;
  // Each segment takes in all lines through the vertex, and as many beyond it as make h.
  const auto visit = [&](const Vertex& vertex) {
    const Pair slope = vertex.crossing();
    const auto [begin, end] = vertex.levels;
    if (end >= h) best.offer(slope, {vertex.order[end - h], slope.first});
    if (begin + h <= lines.size()) best.offer(slope, {slope.first, vertex.order[begin + h - 1]});
    unreported += pairs_among(end - begin);
    if (unreported >= 1 << 16) progress.advance(static_cast<double>(std::exchange(unreported, 0)));
  };
  if (method == LmsMethod::plane_sweep) {
    sweep(SweepMethod::plane, lines, whole, visit);
  } else {
    guided_sweep(lines, whole, h - 1, visit);
  }
}

// The closest two points that have one x and h points from one to the other.
std::optional<Pair> shortest_column(const Plane& points, Index h) {
  const Numbers& y = points.y();
  std::optional<Pair> shortest;
  const auto is_shorter = [&](Pair column) {
    return !shortest || sign_of([&](auto as) {
                          return (as(y[column.second]) - as(y[column.first])) -
                                 (as(y[shortest->second]) - as(y[shortest->first]));
                        }) < 0;
  };
  interruptible_for(points.size() - h + 1, [&](Index bottom) {
    const Pair column{bottom, bottom + h - 1};
    if (points.x().difference(column.second, bottom) == 0 && is_shorter(column)) shortest = column;
  });
  return shortest;
}

Strip at_median_slope(const DualLines& lines, const Slab& whole, Index h) {
  const Pair slope = select_crossings(lines, whole, std::array{(whole.crossings() - 1) / 2})[0];
  const Order order = lines.wall_at(slope).before;
  BestStrip best(lines.points(), slope);
  interruptible_for(lines.size() - h + 1, [&](std::size_t bottom) {
    best.offer(slope, {(*order)[bottom], (*order)[bottom + h - 1]});
  });
  return best.get();
}

Strip best_strip(const DualLines& lines, Index h, LmsMethod method, double epsilon) {
  const Slab whole = Slab::whole(lines);
  if (whole.crossings() == 0) throw std::invalid_argument("all x are equal, so no line fits");
  const auto column = shortest_column(lines.points(), h);
  if (column && lines.points().coincide(column->first, column->second)) {
    return at_median_slope(lines, whole, h);
  }
  BestStrip best(lines.points(), {0, static_cast<Index>(lines.size() - 1)});
  if (method == LmsMethod::branch_and_bound) {
    search_slabs(lines, whole, h, epsilon, best);
  } else {
    sweep_strips(lines, whole, h, method, best);
  }
  const bool is_any_slope_as_good =
      column && best.compare_height(best.strip(best.get().slope, *column)) <= 0;
  return is_any_slope_as_good ? at_median_slope(lines, whole, h) : best.get();
}

}  // namespace

LmsFit fit_line(const Table& table, Index h, LmsMethod method, double epsilon) {
  const DualLines lines(table.at(0).values, table.at(1).values);
  const Plane& points = lines.points();
  const Strip strip = best_strip(lines, h, method, epsilon);

  std::vector<Index> support;
  interruptible_for(lines.size(), [&](Index line) {
    if (points.turn(strip.slope, {strip.edges.first, line}) == 0 ||
        points.turn(strip.slope, {strip.edges.second, line}) == 0) {
      support.push_back(lines.row_of(line));
    }
  });
  const Rational slope = points.slope(strip.slope);
  const Rational low = points.intercept(slope, strip.edges.first);
  const Rational high = points.intercept(slope, strip.edges.second);
  return {{(low + high) / 2, {slope}, std::move(support)}, (high - low) / 2, {}};
}

}  // namespace leadline::lms
