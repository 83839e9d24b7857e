#include "regression/repeated_median.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "exact/ordering.hpp"
#include "geometry/line_crossings.hpp"

namespace leadline {
namespace {

// A line, with the ranks of its middle crossings among those that it has in the slab.
struct Pending {
  Index line;
  Index lower;
  Index upper;
};

// A wanted median: its rank among those of a search, and where to put it.
struct Wish {
  std::size_t rank;
  MiddlePairs* answer;
};

// The lines whose medians lie strictly between two walls.
struct Search {
  Order left;
  Order right;
  std::optional<LineCrossings> crossings = {};  // between them, once counted
  std::vector<Pending> pending = {};
  std::vector<MiddlePairs> known = {};
  std::vector<Wish> wishes = {};  // by rising rank
  Count earlier_work = std::numeric_limits<Count>::max();

  std::size_t size() const { return pending.size() + known.size(); }
};

// Lines whose middle crossing on one side of a wall is their nearest there.
struct Straddlers {
  std::vector<Index> lines;
  std::vector<std::size_t> places;  // in a list of known medians

  void add(Index line, std::size_t place) {
    lines.push_back(line);
    places.push_back(place);
  }
};

class MedianSelector {
 public:
  explicit MedianSelector(const DualLines& lines)
      : lines_(lines),
        points_(lines.points()),
        list_limit_(2 * lines.size()),
        sampled_lines_(static_cast<std::size_t>(6 * std::sqrt(static_cast<double>(lines.size())))) {
  }

  RepeatedPairs run() {
    MiddlePairs lower{};
    MiddlePairs upper{};
    Search whole = all_lines();
    whole.wishes = {{(lines_.size() - 1) / 2, &lower}, {lines_.size() / 2, &upper}};
    keep(std::move(whole));
    Progress progress(kUsualRounds);
    while (!open_.empty()) {
      Search search = std::move(open_.back());
      open_.pop_back();
      advance(std::move(search));
      progress.advance();
    }
    return {lower[0], lower[1], upper[0], upper[1]};
  }

 private:
  static constexpr double kUsualRounds = 4;

  Search all_lines() const {
    const Wall infinity = lines_.wall_at_infinity();
    require_slopes(pairs_among(lines_.size()) - infinity.crossings);
    Search whole{infinity.after, infinity.before};
    whole.crossings.emplace(whole.left, whole.right);
    whole.pending.reserve(lines_.size());
    for (Index line = 0; line < lines_.size(); ++line) {
      const Index count = whole.crossings->count(line);
      whole.pending.push_back({line, (count - 1) / 2, count / 2});
    }
    return whole;
  }

  void keep(Search search) {
    if (!search.wishes.empty()) open_.push_back(std::move(search));
  }

  void advance(Search search) {
    if (search.pending.empty()) return finish(search);
    if (!search.crossings) search.crossings.emplace(search.left, search.right);
    Count work = 0;
    for (const Pending& pending : search.pending) work += search.crossings->count(pending.line);
    if (work <= list_limit_) return finish(search);

    const bool has_stalled = work > search.earlier_work / 2;
    const auto [low, high] =
        has_stalled ? medians_of(search, draw(search, 1)).front() : bracket(search);
    search.earlier_work = work;
    auto [below, rest] = cut(std::move(search), low);
    keep(std::move(below));
    if (rest.wishes.empty() || points_.turn(low, high) <= 0) return keep(std::move(rest));
    auto [inside, above] = cut(std::move(rest), high);
    keep(std::move(inside));
    keep(std::move(above));
  }

  void finish(Search& search) {
    std::vector<MiddlePairs> medians = std::move(search.known);
    if (!search.pending.empty()) {
      const std::vector<MiddlePairs> listed = medians_of(search, search.pending);
      medians.insert(medians.end(), listed.begin(), listed.end());
    }
    for (const Wish& wish : search.wishes) {
      *wish.answer = select_exactly(std::span(medians), wish.rank, [&](auto& median, auto& pivot) {
                       return median_difference(points_, median, pivot);
                     }).front();
    }
  }

  // So many pending lines, one from each stratum; or all of them.
  std::vector<Pending> draw(const Search& search, std::size_t size) {
    const std::size_t count = search.pending.size();
    size = std::min(size, count);
    std::vector<Pending> drawn;
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t begin = count * i / size;
      drawn.push_back(search.pending[begin + random_.below(count * (i + 1) / size - begin)]);
    }
    return drawn;
  }

  // The lines' middle crossings; for a line with more crossings than the quota, estimates of them.
  std::vector<MiddlePairs> medians_of(const Search& search, const std::vector<Pending>& chosen,
                                      Index quota = std::numeric_limits<Index>::max()) {
    std::vector<Index> lines;
    for (const Pending& pending : chosen) lines.push_back(pending.line);
    std::vector<Pair> sample = search.crossings->sample(lines, quota, random_);
    std::vector<MiddlePairs> medians;
    Pair* next = sample.data();
    for (const auto [line, lower, upper] : chosen) {
      checkpoint();
      const Count count = search.crossings->count(line);
      const std::span<Pair> own(next, std::min<Count>(quota, count));
      next += own.size();
      const auto in_sample = [&](Count rank) { return (2 * rank + 1) * own.size() / (2 * count); };
      const std::span<Pair> equal = select_exactly(own, in_sample(lower), by_slope());
      const std::span<Pair> rest(&equal.back() + 1, next);
      const bool is_tied = in_sample(upper) + rest.size() < own.size();
      medians.push_back(
          {equal.front(), (is_tied ? equal : select_exactly(rest, 0, by_slope())).front()});
    }
    return medians;
  }

  // Two crossings in the slab that are likely to enclose the wishes.
  MiddlePairs bracket(const Search& search) {
    const std::vector<Pending> chosen = draw(search, sampled_lines_);
    const auto quota = static_cast<Index>(lines_.size() / (3 * chosen.size()) + 4);
    std::vector<Pair> estimates;
    for (const MiddlePairs& median : medians_of(search, chosen, quota)) {
      estimates.push_back(median[estimates.size() % 2]);
    }
    sort_exactly(std::span(estimates), by_slope());

    // Each estimate stands for some pending lines, and the known ones fall in between.
    const auto size = static_cast<double>(estimates.size());
    const double weight = static_cast<double>(search.pending.size()) / size;
    const auto estimate_near = [&](const Wish& wish, double margin) {
      const auto place = std::ranges::partition_point(estimates, [&](const Pair& estimate) {
        checkpoint();
        const auto known_below = std::ranges::count_if(search.known, [&](const MiddlePairs& known) {
          return median_difference(points_, known, {estimate, estimate}) < 0;
        });
        return weight * static_cast<double>(&estimate - estimates.data()) +
                   static_cast<double>(known_below) <
               static_cast<double>(wish.rank);
      });
      const double shifted = static_cast<double>(place - estimates.begin()) + margin;
      return estimates[static_cast<std::size_t>(std::clamp(shifted, 0.0, size - 1))];
    };
    const double margin = 1.25 * std::sqrt(size);
    return {estimate_near(search.wishes.front(), -margin),
            estimate_near(search.wishes.back(), margin)};
  }

  // The searches to the left and to the right of a crossing in the slab. Settles wishes on it.
  std::pair<Search, Search> cut(Search search, Pair pivot) const {
    search.crossings.reset();
    const Wall wall = lines_.wall_at(pivot);
    Search left{.left = search.left, .right = wall.before, .earlier_work = search.earlier_work};
    Search right{.left = wall.after, .right = search.right, .earlier_work = search.earlier_work};
    left.crossings.emplace(left.left, left.right);
    const std::size_t size = search.size();
    deal_pending(search, wall, pivot, left, right);

    const MiddlePairs on_wall{pivot, pivot};
    interruptible_for(search.known.size(), [&](std::size_t i) {
      const double gap = median_difference(points_, search.known[i], on_wall);
      if (gap != 0) (gap < 0 ? left : right).known.push_back(search.known[i]);
    });
    const std::size_t right_start = size - right.size();
    for (const Wish& wish : search.wishes) {
      if (wish.rank < left.size()) {
        left.wishes.push_back(wish);
      } else if (wish.rank >= right_start) {
        right.wishes.push_back({wish.rank - right_start, wish.answer});
      } else {
        *wish.answer = on_wall;
      }
    }
    return {std::move(left), std::move(right)};
  }

  // Hands each pending line to the side that has both of its middle crossings. One with both on the
  // wall is dropped, and any other joins the search's known lines.
  void deal_pending(Search& search, const Wall& wall, Pair pivot, Search& left,
                    Search& right) const {
    std::optional<LineCrossings> on_wall;
    if (wall.crossings > 1) on_wall.emplace(wall.before, wall.after);
    Straddlers leftward;
    Straddlers rightward;
    interruptible_for(search.pending.size(), [&](std::size_t i) {
      const auto [line, lower, upper] = search.pending[i];
      const Index before = left.crossings->count(line);
      const Index through = before + (on_wall ? on_wall->count(line)
                                              : Index{line == pivot.first || line == pivot.second});
      if (upper < before) return left.pending.push_back({line, lower, upper});
      if (lower >= through)
        return right.pending.push_back({line, lower - through, upper - through});
      if (lower >= before && upper < through) return;
      if (lower < before) leftward.add(line, search.known.size());
      if (upper >= through) rightward.add(line, search.known.size());
      search.known.push_back({pivot, pivot});
    });
    const auto lowers = next_crossings(lines_, wall, pivot, Heading::left, leftward.lines);
    const auto uppers = next_crossings(lines_, wall, pivot, Heading::right, rightward.lines);
    for (std::size_t i = 0; i < lowers.size(); ++i) search.known[leftward.places[i]][0] = lowers[i];
    for (std::size_t i = 0; i < uppers.size(); ++i)
      search.known[rightward.places[i]][1] = uppers[i];
  }

  struct BySlope {
    const Plane& points;
    double operator()(Pair pair, Pair pivot) const { return points.slope_difference(pair, pivot); }
  };

  BySlope by_slope() const { return {points_}; }

  const DualLines& lines_;
  const Plane& points_;
  Count list_limit_;
  std::size_t sampled_lines_;
  Random random_;
  std::vector<Search> open_;
};

}  // namespace

RepeatedPairs repeated_median_pairs(const DualLines& lines) { return MedianSelector(lines).run(); }

LinearFit repeated_median(const Table& table) {
  const DualLines lines(table.at(0).values, table.at(1).values);
  return line_between(lines, repeated_median_pairs(lines), table);
}

}  // namespace leadline
