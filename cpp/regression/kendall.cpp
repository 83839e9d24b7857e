#include "regression/kendall.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/sites.hpp"
#include "geometry/slab.hpp"
#include "support/job.hpp"

namespace leadline {
namespace {

// `row_at` lists the rows so that equal values are adjacent.
template <class RowAt>
Ties ties_along(const Numbers& values, RowAt row_at) {
  Ties ties;
  Count earlier = 0;  // equal values before this one
  interruptible_for(values.size(), [&](Index i) {
    earlier = i > 0 && values.difference(row_at(i), row_at(i - 1)) == 0 ? earlier + 1 : 0;
    ties.pairs += earlier;
    ties.triples += pairs_among(earlier);
  });
  return ties;
}

}  // namespace

Ties Ties::among(Count size) {
  const Count pairs = pairs_among(size);
  return {pairs, static_cast<__int128_t>(pairs) * (size - 2) / 3};
}

Ties ties_in_sorted(const Numbers& values) {
  return ties_along(values, [](Index i) { return i; });
}

Ties ties_in(const Numbers& values) {
  const std::vector<Index> order = lexicographic_order({&values});
  return ties_along(values, [&](Index i) { return order[i]; });
}

Concordance concordance_of(const DualLines& lines) {
  const Wall level = lines.wall_at(Ratio{0});
  const auto [falling, rising] = Slab::whole(lines).split(level);
  return {lines.size(), static_cast<std::int64_t>(rising.crossings() - falling.crossings()),
          ties_in_sorted(lines.points().x()),
          ties_along(lines.points().y(), [&](Index i) { return (*level.before)[i]; })};
}

// Kendall's variance, rearranged into two products so that nothing cancels.
KendallTest mann_kendall(const Concordance& counts) {
  const Ties all = Ties::among(counts.rows);
  const auto untied = [](auto total, auto x, auto y) {
    return static_cast<double>(total - x) * static_cast<double>(total - y);
  };
  const double pairs = untied(all.pairs, counts.x.pairs, counts.y.pairs);
  if (pairs == 0) return {.statistic = 0, .tau = 0, .variance = 0, .zscore = 0, .pvalue = 1};
  double variance = pairs / static_cast<double>(all.pairs);
  if (all.triples > 0) {
    variance += 2 * untied(all.triples, counts.x.triples, counts.y.triples) /
                static_cast<double>(3 * all.triples);
  }
  const std::int64_t statistic = counts.statistic;
  const auto corrected = statistic - std::clamp<std::int64_t>(statistic, -1, 1);
  const double zscore = static_cast<double>(corrected) / std::sqrt(variance);
  const double tau = std::clamp(static_cast<double>(statistic) / std::sqrt(pairs), -1.0, 1.0);
  return {statistic, tau, variance, zscore, std::erfc(std::abs(zscore) / std::numbers::sqrt2)};
}

double kendall_deviation(Count rows, Ties x, Ties y) {
  // t (t - 1) (2 t + 5), summed over groups of t equal values.
  const auto spread = [](Ties ties) { return 18 * __int128_t{ties.pairs} + 12 * ties.triples; };
  const auto total = static_cast<double>(spread(Ties::among(rows)) - spread(x) - spread(y));
  return std::sqrt(std::max(total, 0.0) / 18);
}

std::array<Count, 2> sen_ranks(Count rows, Ties x, Ties y, double normal_quantile) {
  const Count slopes = pairs_among(rows) - x.pairs;
  const auto count = static_cast<double>(slopes);
  const double reach = normal_quantile * kendall_deviation(rows, x, y);
  const auto clip = [&](double rank) {
    return std::min(static_cast<Count>(std::max(rank, 0.0)), slopes - 1);
  };
  return {clip(std::nearbyint((count - reach) / 2) - 1), clip(std::nearbyint((count + reach) / 2))};
}

}  // namespace leadline
