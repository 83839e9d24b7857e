#include "depth/regions/regions.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

#include "depth/regions/hull.hpp"
#include "depth/regions/locator.hpp"
#include "depth/regions/search.hpp"

namespace leadline::regions {
namespace {

// A search over counts starts from its own answer on a sample, unless the rows are few.
constexpr Index kFewRows = 400;
constexpr Index kThinning = 12;

struct Guess {
  double count;
  double error;  // seldom exceeded
};

Index clamped(double count, Index least, Index most) {
  return static_cast<Index>(std::clamp<double>(std::round(count), least, most));
}

Counts counts_near(Guess guess, Index least, Index most) {
  return {clamped(guess.count - guess.error, least, most),
          clamped(guess.count + guess.error, least, most)};
}

Guess scaled_up(Index count, const Cloud& sample, const Cloud& cloud) {
  const double size = sample.size();
  return {count / size * cloud.size(), cloud.size() / std::sqrt(size)};
}

Guess guess_deepest(const Cloud& cloud) {
  if (cloud.size() <= kFewRows) return {0.43 * cloud.size(), 0.1 * cloud.size() + 1};
  const Cloud sample = cloud.sample(cloud.size() / kThinning);
  const Guess guess = scaled_up(deepest_region(sample).count, sample, cloud);
  // Noise makes a sample shallower than the whole.
  return {guess.count + 0.3 * guess.error, guess.error};
}

Guess guess_around(const Cloud& cloud, Index rows) {
  const double share = static_cast<double>(rows) / cloud.size();
  if (cloud.size() <= kFewRows) {
    return {0.5 * cloud.size() * (1 - share) * (1 - share) + 1, 0.08 * cloud.size() + 2};
  }
  const Cloud sample = cloud.sample(cloud.size() / kThinning);
  const Bracket found = regions_around(sample, clamped(share * sample.size(), 1, sample.size()));
  const Guess guess = scaled_up(found.outer.count, sample, cloud);
  // Rows that are all on their hull stay so in a sample.
  return {found.outer.count == 1 ? 1 : guess.count, 0.7 * guess.error};
}

// Narrows `deepest` and `most`, its upper bound, as far as one search's counts allow. Trying the
// greatest count that the known levels admit either succeeds, or finds levels that admit fewer.
void search_deepest(RegionSearch search, Region& deepest, Index& most) {
  const Counts counts = search.counts();
  while (true) {
    const Index least = std::max(deepest.count + 1, counts.first);
    const Index end = std::min(most, counts.last) + 1;
    if (least >= end) return;
    const auto open = std::views::iota(least, end);
    const auto may_exist = [&](Index count) { return search.may_exist(count); };
    const Index top = least - 1 + (std::ranges::partition_point(open, may_exist) - open.begin());
    if (top + 1 < end) most = top;
    if (top < least) return;
    const Index count = search.is_learning() ? top : top - (top - least) / 2;
    if (Polygon polygon = search.region(count); polygon.is_empty()) {
      most = count - 1;
    } else {
      deepest = {count, std::move(polygon)};
    }
  }
}

// Proposes counts at which the number of rows inside should pass a target: by secants while they
// make progress, and by bisection where ties make that number jump.
class Secant {
 public:
  explicit Secant(double guess) : next_(guess) {}

  double next() const { return next_; }

  // `excess` is the number of rows in region `count` beyond the target.
  void record(double count, double excess) {
    const bool has_stalled = excess == excess_;
    if (count_ > 0 && !has_stalled) slope_ = (excess_ - excess) / (count - count_);
    const double stride = std::max(std::abs(excess) / slope_, 1.0);
    stride_ = has_stalled ? std::max(4 * stride_, stride) : stride;
    stalls_ += std::abs(excess) > 0.5 * std::abs(excess_) ? 1 : 0;
    next_ = std::clamp(count + std::copysign(stride_, excess), count / 2, 2 * count);
    count_ = count;
    excess_ = excess;
  }

  bool is_useful() const { return stalls_ < 3; }

 private:
  double next_;
  double slope_ = 2.4;  // rows lost for each count, at the middle of normal data
  double stride_ = 0;
  double count_ = 0;
  double excess_ = HUGE_VAL;
  int stalls_ = 0;
};

// Requires rows that are not on one line.
Polygon hull_of(const Cloud& cloud) {
  const std::vector<Index> vertices = convex_hull(cloud.points());
  std::vector<Halfplane> edges(vertices.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    edges[i] = {{vertices[i], vertices[(i + 1) % edges.size()]}, vertices[i]};
  }
  return {cloud.points(), std::move(edges)};
}

}  // namespace

Region region_at(const Cloud& cloud, Index count) {
  if (count > cloud.size()) return {count, {}};
  if (count == 1 && cloud.dimension() == 2) return {count, hull_of(cloud)};
  return {count, RegionSearch(cloud, {count, count}).region(count)};
}

Region deepest_region(const Cloud& cloud) {
  Region deepest;
  Index most = cloud.size();
  for (Guess guess = guess_deepest(cloud); deepest.count < most; guess.error *= 4) {
    search_deepest({cloud, counts_near(guess, deepest.count + 1, most)}, deepest, most);
  }
  return deepest;
}

Bracket regions_around(const Cloud& cloud, Index rows) {
  const Index size = cloud.size();
  Bracket bracket{{0, {}}, {size + 1, {}}, size, 0};
  std::vector<Index> between = identity_order(size);
  Guess guess = guess_around(cloud, rows);
  Secant secant(guess.count);
  std::optional<RegionSearch> search;
  while (bracket.outer.count + 1 < bracket.inner.count) {
    const Index least = bracket.outer.count + 1;
    const Index most = bracket.inner.count - 1;
    Index count = clamped(secant.next(), least, most);
    if (search) {
      // Exhaust the counts of this search before paying for another.
      const Index first = std::max(least, search->counts().first);
      const Index last = std::min(most, search->counts().last);
      if (first <= last) {
        count = secant.is_useful() ? std::clamp(count, first, last) : first + (last - first) / 2;
      }
    }
    if (count > 1 && (!search || !search->counts().holds(count))) {
      search.emplace(cloud, counts_near({static_cast<double>(count), guess.error}, least, most));
      guess.error *= 4;
    }

    Region region = count == 1 ? region_at(cloud, 1) : Region{count, search->region(count)};
    const auto is_inside = count == 1 ? std::vector<std::uint8_t>(between.size(), 1)
                                      : Locator(cloud.points(), region.polygon).contains(between);
    const Index inside = bracket.inner_rows + std::ranges::count(is_inside, 1);
    const bool is_outer = inside >= rows;
    (is_outer ? bracket.outer : bracket.inner) = std::move(region);
    (is_outer ? bracket.outer_rows : bracket.inner_rows) = inside;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < between.size(); ++i) {
      between[kept] = between[i];
      kept += (is_inside[i] == 1) == is_outer ? 1 : 0;
    }
    between.resize(kept);
    secant.record(count, inside + 0.5 - rows);
  }
  return bracket;
}

}  // namespace leadline::regions
