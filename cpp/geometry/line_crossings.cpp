#include "geometry/line_crossings.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "geometry/inversions.hpp"
#include "support/job.hpp"

namespace leadline {
namespace {

constexpr Index kNone = ~Index{0};

// Rising numbers below `count`, one from each of as many nearly equal strata.
void draw_strata(std::span<Index> draws, Count count, Random& random) {
  Count begin = 0;
  for (std::size_t i = 0; i < draws.size(); ++i) {
    const Count end = count * (i + 1) / draws.size();
    draws[i] = static_cast<Index>(begin + random.below(end - begin));
    begin = end;
  }
}

// Looks from a wall for each line's first crossing. A line paired with itself stands for none yet.
// Side 1 is above a line, and side -1 below.
class Lookout {
 public:
  Lookout(const DualLines& lines, const Wall& wall, Pair on_wall, Heading heading)
      : points_(lines.points()),
        order_(heading == Heading::left ? *wall.before : *wall.after),
        on_wall_(on_wall),
        heading_(static_cast<int>(heading)) {}

  // Walks up and down the wall from each line, until the rest are too far away to reach it first.
  // That mostly takes a few steps. Gives up long before it costs as much as the envelopes.
  std::optional<std::vector<Pair>> by_walking(std::span<const Index> wanted) const {
    const std::vector<Index> positions = positions_in(order_);
    std::vector<Pair> crossings;
    std::size_t steps = 0;
    for (const Index line : wanted) {
      Pair nearest{line, line};
      for (std::ptrdiff_t distance = 1, open_sides = 2; open_sides > 0; ++distance) {
        if (++steps > 8 + order_.size() / 32) return std::nullopt;
        if (steps % 4096 == 0) checkpoint();
        open_sides = 0;
        for (const int side : {1, -1}) {
          const std::ptrdiff_t position = positions[line] + side * distance;
          if (position < 0 || position >= std::ssize(order_)) continue;
          const Index other = order_[position];
          if (approaches(other, side, line)) improve(nearest, crossing_of(line, other));
          open_sides += !is_out_of_reach(other, side, line, nearest);
        }
      }
      crossings.push_back(nearest);
    }
    return crossings;
  }

  // Meets the lines from one side. The first of the earlier lines that one crosses is on their
  // envelope, and the part of it that is passed on the way is never seen again: O(n) time.
  std::vector<Pair> by_envelopes(std::span<const Index> wanted) const {
    std::vector<Pair> nearest(order_.size());
    for (const int side : {1, -1}) {
      std::vector<Index> envelope;  // the edge at the wall last
      interruptible_for(order_.size(), [&](std::size_t i) {
        const Index line = order_[side > 0 ? order_.size() - 1 - i : i];
        for (; !envelope.empty(); envelope.pop_back()) {
          const Index edge = envelope.back();
          if (!approaches(edge, side, line)) continue;
          const Pair crossing = crossing_of(line, edge);
          if (envelope.size() > 1 && precedes(crossing_of(edge, envelope.end()[-2]), crossing))
            continue;
          improve(nearest[line], crossing);
          break;
        }
        envelope.push_back(line);
      });
    }
    std::vector<Pair> crossings;
    for (const Index line : wanted) crossings.push_back(nearest[line]);
    return crossings;
  }

 private:
  bool precedes(Pair a, Pair b) const { return heading_ * points_.turn(a, b) > 0; }

  void improve(Pair& nearest, Pair crossing) const {
    if (nearest.first == nearest.second || precedes(crossing, nearest)) nearest = crossing;
  }

  bool approaches(Index other, int side, Index line) const {
    return heading_ * side * points_.x().difference(other, line) > 0;
  }

  // Whether even the steepest line, from as far away as `other`, would arrive after the nearest.
  // The factor 2 covers the errors of the estimates.
  bool is_out_of_reach(Index other, int side, Index line, Pair nearest) const {
    const auto steepest = static_cast<Index>(heading_ * side > 0 ? order_.size() - 1 : 0);
    const double speed = std::abs(points_.x().difference(steepest, line));
    if (speed == 0) return true;
    if (nearest.first == nearest.second) return false;
    const double time = std::abs(points_.slope_difference(nearest, on_wall_));
    return std::min({speed, time, speed * time}) >= Bounded::kUnderflow &&
           std::abs(points_.cross(on_wall_, {line, other})) > 2 * speed * time;
  }

  const Plane& points_;
  const std::vector<Index>& order_;
  Pair on_wall_;
  int heading_;
};

}  // namespace

LineCrossings::LineCrossings(Order left, Order right)
    : left_(std::move(left)),
      right_(std::move(right)),
      permutation_(left_->size()),
      counts_(left_->size()) {
  const std::vector<Index>& lines = *right_;
  std::vector<Index> room = positions_in(*left_);
  interruptible_for(lines.size(), [&](std::size_t i) { permutation_[i] = room[lines[i]]; });
  count_inversions(permutation_, room);
  interruptible_for(lines.size(),
                    [&](Index i) { counts_[lines[i]] = {room[i], room[i] + permutation_[i] - i}; });
}

std::vector<Pair> LineCrossings::sample(std::span<const Index> lines, Index quota,
                                        Random& random) const {
  std::vector<Index> slot_of(counts_.size(), kNone);
  std::vector<std::size_t> starts{0};
  for (Index slot = 0; slot < lines.size(); ++slot) {
    slot_of[lines[slot]] = slot;
    starts.push_back(starts.back() + std::min(quota, count(lines[slot])));
  }
  std::vector<Index> draws(starts.back());
  interruptible_for(lines.size(), [&](std::size_t slot) {
    draw_strata({draws.data() + starts[slot], draws.data() + starts[slot + 1]}, count(lines[slot]),
                random);
  });

  // A line's falls are its inversions with earlier entries of the permutation, and its rises are
  // those in the inverse permutation. Its draws number the falls first.
  std::vector<Pair> crossings(draws.size());
  const auto pick = [&](bool picks_rises, const std::vector<Index>& permutation) {
    const std::vector<Index>& by_position = picks_rises ? *left_ : *right_;
    const std::vector<Index>& by_value = picks_rises ? *right_ : *left_;
    std::vector<Count> numbers;
    std::vector<Pair*> places;
    numbers.reserve(draws.size());
    places.reserve(draws.size());
    Count earlier = 0;
    interruptible_for(by_position.size(), [&](std::size_t position) {
      const Index line = by_position[position];
      const auto [falls, rises] = counts_[line];
      if (const Index slot = slot_of[line]; slot != kNone) {
        for (std::size_t i = starts[slot]; i < starts[slot + 1]; ++i) {
          if ((draws[i] >= falls) != picks_rises) continue;
          numbers.push_back(earlier + draws[i] - (picks_rises ? falls : 0));
          places.push_back(&crossings[i]);
        }
      }
      earlier += picks_rises ? rises : falls;
    });
    const std::vector<Pair> picks = pick_inversions(permutation, numbers);
    interruptible_for(picks.size(), [&](std::size_t i) {
      *places[i] = crossing_of(by_value[picks[i].first], by_value[picks[i].second]);
    });
  };
  pick(false, permutation_);
  pick(true, positions_in(permutation_));
  return crossings;
}

std::vector<Pair> next_crossings(const DualLines& lines, const Wall& wall, Pair on_wall,
                                 Heading heading, std::span<const Index> wanted) {
  if (wanted.empty()) return {};
  const Lookout lookout(lines, wall, on_wall, heading);
  auto crossings = lookout.by_walking(wanted);
  return crossings ? *std::move(crossings) : lookout.by_envelopes(wanted);
}

}  // namespace leadline
