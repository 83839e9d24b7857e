#include "regression/trends/band.hpp"

#include <cmath>

#include "geometry/line_crossings.hpp"
#include "geometry/slab.hpp"
#include "regression/kendall.hpp"

namespace leadline::trends {
namespace {

// Near these sizes, the slab overtakes the band.
constexpr std::size_t kMostForBands = 3500;
constexpr std::size_t kWidestBand = 256;  // on average

// Pairs with equal x get keys at both ends in turn, which leaves the middle alone.
Keys sample_slopes(const Plane& points, KeySelector& selector) {
  const Keys keys = selector.room_for_keys(padded(3 * points.size()));
  const std::span<const double> x = points.x().rounded();
  const std::span<const double> y = points.y().rounded();
  Random random;
  for (std::size_t at = 0; at < keys.size; ++at) {
    const std::size_t i = at * x.size() / keys.size;
    const std::size_t j = random.below(x.size());
    const double extreme = at % 2 == 0 ? -HUGE_VAL : HUGE_VAL;
    selector.data()[at] = as_key(x[i] == x[j] ? extreme : (y[j] - y[i]) / (x[j] - x[i]));
  }
  return keys;
}

// What a Band points to.
struct BandStore {
  std::vector<double> x;
  std::vector<double> y;
  std::vector<Index> starts;
};

// Pairs the points, in the order of their heights at a slope, so that each pair left out has a
// slope outside the range. Returns nothing if that makes too many.
// Two lines that stand a gap apart cross no nearer than that gap over their difference in x.
std::optional<BandStore> make_band(const Plane& points, const std::vector<Index>& order,
                                   double slope, KeyRange range) {
  const std::size_t size = order.size();
  std::vector<double> x(size + kKeyBlock, HUGE_VAL);
  std::vector<double> y(size + kKeyBlock);
  for (std::size_t i = 0; i < size; ++i) {
    x[i] = points.x().rounded()[order[i]];
    y[i] = points.y().rounded()[order[i]];
  }
  const double least = points.x().rounded().front();
  const double greatest = points.x().rounded().back();
  const double distance = std::max(slope - range.low, range.high - slope) * (1 + 0x1p-40);
  const double error =
      0x1p-48 * (largest_magnitude(points.y()) + std::abs(slope) * std::max(-least, greatest)) +
      Bounded::kUnderflow;
  if (!(error < FLT_MAX)) return std::nullopt;
  const auto height = [&](std::size_t i) { return y[i] - slope * x[i]; };

  std::vector<Index> starts{0};
  starts.reserve(size + 1);
  for (std::size_t i = 0; i < size; ++i) {
    const double ceiling = height(i) + distance * std::max(x[i] - least, greatest - x[i]) + error;
    std::size_t end = i + 1;
    while (end < size && height(end) <= ceiling) end += kKeyBlock;
    starts.push_back(starts.back() + std::min(end, size) - (i + 1));
    if (starts.back() > kWidestBand * size) return std::nullopt;
  }
  return BandStore{std::move(x), std::move(y), std::move(starts)};
}

}  // namespace

std::optional<SenPairs> sen_pairs_in_band(const DualLines& lines,
                                          std::optional<double> normal_quantile,
                                          KeySelector& selector) {
  const Plane& points = lines.points();
  if (lines.size() > kMostForBands || !is_tame(points)) return std::nullopt;
  const Slab whole = Slab::whole(lines);
  const Ranks middle = middle_of(whole.crossings());
  std::optional<Ranks> ends;
  if (normal_quantile) {
    ends =
        sen_ranks(lines.size(), ties_in_sorted(points.x()), ties_in(points.y()), *normal_quantile);
  }
  const Count first = std::min(ends.value_or(middle)[0], middle[0]);
  const Count last = std::max(ends.value_or(middle)[1], middle[1]);

  // The wall's true rank corrects the sample's, so that only the way from there is uncertain.
  const Keys sample = sample_slopes(points, selector);
  const float center = key_at(sample, sample.size / 2);
  const Wall wall = lines.wall_at(Ratio{center});
  if (wall.crossings > lines.size()) return std::nullopt;  // the slab is quick on ties
  const Count before = whole.split(wall).first.crossings();
  const auto size = static_cast<double>(sample.size);
  const double start = find(sample, {center, center}).below;
  const auto key_past = [&](Count rank, int side) {
    const double way = (static_cast<double>(rank) - static_cast<double>(before)) * size /
                       static_cast<double>(pairs_among(lines.size()));
    const double place = start + way + side * (2.25 * std::sqrt(std::abs(way)) + 3);
    const auto clamped = static_cast<Count>(std::clamp(place, 0.0, size - 1));
    return key_at(sample, clamped);
  };
  const KeyRange range{key_past(first, -1), key_past(last, 1)};
  if (std::max(-range.low, range.high) > FLT_MAX / 2) return std::nullopt;

  const std::vector<Index>& order = *wall.before;
  const auto band = make_band(points, order, center, widened(range, FLT_MIN));
  if (!band) return std::nullopt;
  const std::vector<Index>& starts = band->starts;
  Keys keys = selector.room_for_keys(starts.back());
  const Count skipped =
      before - dispatch([&]<Isa isa> {
        return list_band<isa>({band->x.data(), band->y.data(), starts.data(), order.size()},
                              selector.data());
      });
  keys.hint = {range, find(keys, range)};
  const auto [below, through] = keys.hint.counts;
  if (first < skipped + below || last >= skipped + through) return std::nullopt;

  return selector.select_sen_pairs(points, keys, middle, ends, skipped, [&](Index position) {
    const std::size_t i = std::ranges::upper_bound(starts, position) - starts.begin() - 1;
    return crossing_of(order[i], order[i + 1 + position - starts[i]]);
  });
}

}  // namespace leadline::trends
