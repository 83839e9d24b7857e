#include "depth/family/discs.hpp"

#include <cmath>
#include <tuple>

#include "depth/family/counting.hpp"
#include "depth/family/effort.hpp"
#include "depth/family/fan.hpp"
#include "depth/family/offsets.hpp"
#include "geometry/vectors.hpp"

namespace leadline::family {
namespace {

// Spoke i leads to site i, and spoke size + i is its quarter turn in the metric.
class DiscCounter {
 public:
  DiscCounter(const Sites& sites, const Metric& metric, double spread)
      : sites_(sites),
        metric_(metric),
        size_(sites.weights.size()),
        spread_(spread),
        x_(padded(2 * size_)),
        y_(x_.size()) {
    const Integer& least = std::min(metric[0], metric[1]);
    const Integer unit = least.bit_width() < 53 ? 1 : least;
    factor_x_ = nearest_double(metric[0], unit);
    factor_y_ = nearest_double(metric[1], unit);
  }

  Count count(const Queries& queries, std::size_t query) {
    sort_around(queries, query);
    // The low half of a tally is the weight of vectors, and the high half that of turns.
    const auto tally = [&](Index spoke) {
      return spoke < size_ ? Count{sites_.weights[spoke]}
                           : Count{sites_.weights[spoke - size_]} << 32;
    };
    Count left = 0;
    Count right = 0;
    std::tie(left, right) = fan_.low_totals(tally);
    const Count apart = left + right;
    Count acute = 0;  // ordered pairs, each row with itself included
    fan_.for_each_line(tally, [&](Count forward, Count backward) {
      left -= static_cast<Index>(forward);
      right -= static_cast<Index>(backward);
      acute += (forward >> 32) * right + (backward >> 32) * left;
      left += static_cast<Index>(backward);
      right += static_cast<Index>(forward);
    });
    return pairs_among(sites_.site_of_row.size()) - (acute - apart) / 2;
  }

 private:
  void sort_around(const Queries& queries, std::size_t query) {
    const Numbers& xs = sites_.table[0].values;
    const Numbers& ys = sites_.table[1].values;
    const Ratio x = queries[0][query];
    const Ratio y = queries[1][query];
    fill_offsets(xs, x, x_.data());
    fill_offsets(ys, y, y_.data());
    for (std::size_t i = 0; i < size_; ++i) {
      x_[size_ + i] = -factor_y_ * y_[i];
      y_[size_ + i] = factor_x_ * x_[i];
    }

    Spokes spokes{x_.data(), y_.data(), 2 * size_};
    const double length = (spread_ + std::abs(x_[0]) + std::abs(y_[0])) *
                          nearest_double(std::ranges::max(metric_), 1);
    double accuracy = 0;
    if (!is_whole(queries, query) || !Fan::separates(spokes.size, length)) {
      accuracy = 2 * kOffsetAccuracy;
      spokes.scale_x = std::sqrt(factor_x_ / factor_y_);
    }
    std::optional<Vectors> vectors;
    const auto exact_spoke = [&](Index spoke) {
      if (!vectors)
        vectors = vectors_from(exact_point(queries, query), sites_.table, sites_.weights);
      Direction v = vectors->exact(spoke % size_);
      return spoke < size_ ? v : Direction{-metric_[1] * v[1], metric_[0] * v[0]};
    };
    fan_.sort(spokes, accuracy, Fan::sweep_of(exact_spoke));
  }

  const Sites& sites_;
  const Metric& metric_;
  std::size_t size_;
  double spread_;
  double factor_x_;  // the metric, scaled so that neither is below 1
  double factor_y_;
  std::vector<double> x_;
  std::vector<double> y_;
  Fan fan_;
};

}  // namespace

std::optional<std::vector<Count>> disc_counts(const Sites& sites, const Queries& queries,
                                              const Metric& metric) {
  const Numbers& x = sites.table[0].values;
  const Numbers& y = sites.table[1].values;
  const double stretch = std::log2(nearest_double(metric[0], metric[1])) / 2;
  const double aspect = stretch + std::log2(balance_of(y) / balance_of(x));
  if (std::abs(stretch) > 60 || std::abs(aspect) > 20) return std::nullopt;

  const double spread = x.whole_spread() + y.whole_spread();
  std::vector<Count> counts(queries[0].size());
  Progress progress(static_cast<double>(counts.size()));
  const std::size_t grain = grain_for(20 * static_cast<double>(x.size()) + 300);
  parallel_for(counts.size(), grain, [&](std::size_t begin, std::size_t end) {
    DiscCounter counter(sites, metric, spread);
    for (std::size_t query = begin; query < end; ++query)
      counts[query] = counter.count(queries, query);
    progress.advance(static_cast<double>(end - begin));
  });
  return counts;
}

}  // namespace leadline::family
