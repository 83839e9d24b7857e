#include "depth/family/simplicial.hpp"

#include <numeric>
#include <ranges>
#include <tuple>

#include "depth/family/counting.hpp"
#include "depth/family/effort.hpp"
#include "depth/family/fan.hpp"
#include "depth/family/offsets.hpp"
#include "depth/family/simplices.hpp"
#include "depth/family/tetrahedra.hpp"
#include "geometry/radial_order.hpp"

namespace leadline::family {
namespace {

// Like Tetrahedra, these count ordered choices of corners.
class Segments {
 public:
  struct Workspace {};

  explicit Segments(const Sites& sites)
      : values_(sites.table[0].values), rows_before_(values_.size() + 1) {
    std::inclusive_scan(sites.weights.begin(), sites.weights.end(), rows_before_.begin() + 1);
  }

  BigCount count_missing(const Queries& queries, std::size_t query, Workspace&) const {
    const auto offset = [&](Index site) { return queries[0][query].offset_of(values_[site]); };
    const auto sites = std::views::iota(Index{0}, static_cast<Index>(values_.size()));
    const Index first =
        std::ranges::partition_point(sites, [&](Index site) { return offset(site) < 0; }) -
        sites.begin();
    const Index end = first + (first < values_.size() && offset(first) == 0);
    return choices<2>(rows_before_[first]) + choices<2>(rows_before_.back() - rows_before_[end]);
  }

 private:
  const Numbers& values_;
  std::vector<Index> rows_before_;
};

class Triangles {
 public:
  struct Workspace {
    Fan fan;
    std::vector<double> x;
    std::vector<double> y;
  };

  explicit Triangles(const Sites& sites)
      : weights_(sites.weights),
        plane_(sites.table[0].values, sites.table[1].values),
        x_(padded(plane_.size())),
        y_(padded(plane_.size())),
        balance_x_(balance_of(plane_.x())),
        balance_y_(balance_of(plane_.y())),
        spread_(plane_.x().whole_spread() + plane_.y().whole_spread()) {
    std::ranges::copy(plane_.x().rounded(), x_.begin());
    std::ranges::copy(plane_.y().rounded(), y_.begin());
  }

  // A missing triangle is counted at the first of its rays, with the rest less than half a turn on.
  BigCount count_missing(const Queries& queries, std::size_t query, Workspace& workspace) const {
    sort_around(queries, query, workspace);
    const auto weight_of = [&](Index site) { return Count{weights_[site]}; };
    Count left = 0;
    Count right = 0;
    std::tie(left, right) = workspace.fan.low_totals(weight_of);
    BigCount missing = 0;
    workspace.fan.for_each_line(weight_of, [&](Count forward, Count backward) {
      left -= forward;
      right -= backward;
      if (forward + backward == 1) [[likely]] {
        const Count ahead = right + forward * (left - right);
        missing += BigCount{3 * (ahead * (ahead - 1))};
      } else {
        missing += choices<3>(left + forward) - choices<3>(left);
        missing += choices<3>(right + backward) - choices<3>(right);
      }
      left += backward;
      right += forward;
    });
    return missing;
  }

 private:
  void sort_around(const Queries& queries, std::size_t query, Workspace& workspace) const {
    const Ratio x = queries[0][query];
    const Ratio y = queries[1][query];
    const RadialOrder order(plane_, x, y);
    const auto sweep = [&](std::span<Index> run, const Fan::OnLine& on_line) {
      order.sweep(run, on_line);
    };
    if (plane_.is_wide() || !x.is_double() || !y.is_double()) {
      workspace.x.resize(x_.size());
      workspace.y.resize(y_.size());
      fill_offsets(plane_.x(), x, workspace.x.data());
      fill_offsets(plane_.y(), y, workspace.y.data());
      const Spokes spokes{.x = workspace.x.data(),
                          .y = workspace.y.data(),
                          .size = plane_.size(),
                          .scale_x = balance_x_,
                          .scale_y = balance_y_};
      return workspace.fan.sort(spokes, kOffsetAccuracy, sweep);
    }
    Spokes spokes{x_.data(), y_.data(), plane_.size(), x.numerator.rounded, y.numerator.rounded};
    const double length =
        spread_ + std::abs(spokes.center_x - x_[0]) + std::abs(spokes.center_y - y_[0]);
    if (is_whole(queries, query) && Fan::separates(plane_.size(), length)) {
      return workspace.fan.sort(spokes, 0, sweep);
    }
    spokes.scale_x = balance_x_;
    spokes.scale_y = balance_y_;
    workspace.fan.sort(spokes, kOffsetAccuracy, sweep);
  }

  const std::vector<Index>& weights_;
  Plane plane_;
  std::vector<double> x_;
  std::vector<double> y_;
  double balance_x_;
  double balance_y_;
  double spread_;
};

double share_holding(BigCount missing, BigCount all) {
  if (all < BigCount{1} << 53) return static_cast<double>(all - missing) / static_cast<double>(all);
  return nearest_double(static_cast<__int128_t>(all - missing), static_cast<__int128_t>(all));
}

template <class Counter>
std::vector<double> depths_by(const Sites& sites, const Queries& queries, BigCount all,
                              double nanoseconds) {
  std::vector<double> depths(queries.at(0).size());
  const auto count = static_cast<double>(depths.size());
  require_feasible(nanoseconds * count, "pass n_samples to estimate it");
  const Counter counter(sites);
  Progress progress(count);
  parallel_for(depths.size(), grain_for(nanoseconds), [&](std::size_t begin, std::size_t end) {
    typename Counter::Workspace workspace;
    for (std::size_t query = begin; query < end; ++query) {
      depths[query] = share_holding(counter.count_missing(queries, query, workspace), all);
    }
    progress.advance(static_cast<double>(end - begin));
  });
  return depths;
}

}  // namespace

std::vector<double> simplicial_depths(const Sites& sites, const Queries& queries) {
  const Count rows = sites.site_of_row.size();
  const auto size = static_cast<double>(sites.weights.size());
  switch (sites.table.size()) {
    case 1:
      return depths_by<Segments>(sites, queries, choices<2>(rows), 100);
    case 2:
      return depths_by<Triangles>(sites, queries, choices<3>(rows), 10 * size + 200);
    case 3:
      return depths_by<Tetrahedra>(sites, queries, choices<4>(rows), 8 * size * size + 3000);
    default:
      return enumerated_simplicial_depths(sites, queries);
  }
}

}  // namespace leadline::family
