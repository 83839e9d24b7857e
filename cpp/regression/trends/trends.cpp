#include "regression/trends/trends.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "geometry/sites.hpp"
#include "regression/trends/band.hpp"
#include "regression/trends/short_series.hpp"
#include "support/job.hpp"

namespace leadline::trends {
namespace {

// About ten milliseconds of work for a thread.
constexpr std::size_t kValuesPerTask = 1 << 17;

// One series, by rising x, and its place in the result.
class Series {
 public:
  Series(Plane points, const Units& x, const Units& y, Fields& fields, std::size_t index)
      : points_(std::move(points)), x_(x), y_(y), next_field_(&fields[1]), index_(index) {}

  const Plane& points() const { return points_; }

  // For the slab. The points are renumbered as its lines.
  DualLines as_lines() {
    DualLines lines(points_.x(), points_.y());
    points_ = lines.points();
    return lines;
  }

  void write(double value) { (*next_field_++)[index_] = value; }

  void write_slope(std::span<const Pair> pairs) {
    write(nearest_to([&](auto as) {
      return mean_slope(points_, pairs, as) * lift(y_.unit(), as) / lift(x_.unit(), as);
    }));
  }

  void write_line(std::span<const Pair> middle, ShortSeries& buffers) {
    const std::span<const Pair> pairs = without_repeats(middle);
    write_slope(pairs);
    const Pair rows = buffers.middle_points(points_, pairs);
    write(nearest_to([&](auto as) {
      const auto mean = [&](const Numbers& values, const Units& units) {
        const Fraction<decltype(as(0))> stored{as(values[rows.first]) + as(values[rows.second]),
                                               as(2)};
        return units.has_offset() ? stored + lift(units.offset(), as) : stored;
      };
      return (mean(points_.y(), y_) - mean_slope(points_, pairs, as) * mean(points_.x(), x_)) *
             lift(y_.unit(), as);
    }));
  }

 private:
  Plane points_;
  const Units& x_;
  const Units& y_;
  std::vector<double>* next_field_;
  std::size_t index_;
};

// Calls solve(series, buffers), which writes so many values, on each series that has a slope.
template <class Solve>
Fields for_each_series(Timeline timeline, const Cube& cube, std::size_t values,
                       const Solve& solve) {
  const std::vector<Index> order = lexicographic_order({&timeline.x.values});
  const Numbers x = timeline.x.values.take(order);
  require_slopes(pairs_among(x.size()) - ties_in_sorted(x).pairs);
  const Units x_units(timeline.x.scale);
  std::vector<Index> steps;
  for (const Index row : order) steps.push_back(timeline.steps[row]);
  if (std::ranges::max(steps) >= cube.shape.back()) throw std::out_of_range("y lacks a step of x");

  const std::size_t count = cube.series_count();
  Fields fields(values + 1);
  for (auto& field : fields) field.assign(count, NAN);
  Progress progress(static_cast<double>(count));
  parallel_for(count, kValuesPerTask / x.size(), [&](std::size_t begin, std::size_t end) {
    SeriesReader reader(cube, steps);
    ShortSeries buffers;
    for (std::size_t i = begin; i < end; ++i) {
      if (i % 16 == 0) checkpoint();
      Numbers y = reader.read(i);
      const std::span<const Index> kept = reader.kept();
      fields[0][i] = static_cast<double>(kept.size());
      if (kept.empty() || x.difference(kept.front(), kept.back()) == 0) continue;
      Series series({kept.size() == x.size() ? x : x.take(kept), std::move(y)}, x_units,
                    reader.units(), fields, i);
      solve(series, buffers);
    }
    progress.advance(static_cast<double>(end - begin));
  });
  return fields;
}

}  // namespace

Fields theil_sen(Timeline timeline, const Cube& y, std::optional<double> normal_quantile) {
  return for_each_series(timeline, y, normal_quantile ? 4 : 2,
                         [&](Series& series, ShortSeries& buffers) {
                           auto pairs = buffers.sen_pairs(series.points(), normal_quantile);
                           if (!pairs) {
                             const DualLines lines = series.as_lines();
                             pairs = sen_pairs_in_band(lines, normal_quantile, buffers.selector());
                             if (!pairs) pairs = sen_pairs(lines, normal_quantile);
                           }
                           series.write_line(pairs->middle, buffers);
                           if (!normal_quantile) return;
                           for (const Pair& end : pairs->ends) series.write_slope({&end, 1});
                         });
}

Fields repeated_median(Timeline timeline, const Cube& y) {
  return for_each_series(timeline, y, 2, [](Series& series, ShortSeries& buffers) {
    auto pairs = buffers.repeated_median_pairs(series.points());
    if (!pairs) pairs = repeated_median_pairs(series.as_lines());
    series.write_line(*pairs, buffers);
  });
}

Fields mann_kendall(Timeline timeline, const Cube& y) {
  return for_each_series(timeline, y, 5, [](Series& series, ShortSeries& buffers) {
    auto counts = buffers.concordance(series.points());
    if (!counts) counts = concordance_of(series.as_lines());
    const auto [statistic, tau, variance, zscore, pvalue] = leadline::mann_kendall(*counts);
    for (const double value : {static_cast<double>(statistic), tau, variance, zscore, pvalue}) {
      series.write(value);
    }
  });
}

}  // namespace leadline::trends
