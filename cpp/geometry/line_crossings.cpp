#include "geometry/line_crossings.hpp"

#include <algorithm>
#include <bit>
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

class Lookout {
 public:
  Lookout(const DualLines& lines, Heading heading)
      : points_(lines.points()), heading_(static_cast<int>(heading)) {}

  // Tries every other line.
  Pair scan(const std::vector<Index>& positions, Index line) const {
    Pair nearest{line, line};
    interruptible_for(positions.size(), [&](Index other) {
      const Pair crossing = crossing_of(line, other);
      const bool is_ahead =
          (positions[crossing.first] < positions[crossing.second]) == (heading_ > 0);
      // One branch, which is seldom taken.
      const int is_better =
          static_cast<int>(is_ahead) & static_cast<int>(improves(crossing, nearest));
      if (is_better && points_.x().difference(line, other) != 0) nearest = crossing;
    });
    return nearest;
  }

  // Meets the lines from the top (side 1) or the bottom (side -1). The first of the earlier lines
  // that one crosses is on their envelope, and the part of it that is passed is never seen again.
  void follow_envelope(const std::vector<Index>& order, int side,
                       std::vector<Pair>& nearest) const {
    std::vector<Index> envelope;  // the nearest edge last
    interruptible_for(order.size(), [&](std::size_t i) {
      const Index line = order[side > 0 ? order.size() - 1 - i : i];
      for (; !envelope.empty(); envelope.pop_back()) {
        const Index edge = envelope.back();
        if (heading_ * side * points_.x().difference(edge, line) <= 0) continue;
        const Pair crossing = crossing_of(line, edge);
        if (envelope.size() > 1 && improves(crossing_of(edge, envelope.end()[-2]), crossing))
          continue;
        if (improves(crossing, nearest[line])) nearest[line] = crossing;
        break;
      }
      envelope.push_back(line);
    });
  }

 private:
  // A line paired with itself stands for no crossing.
  bool improves(Pair crossing, Pair nearest) const {
    return nearest.first == nearest.second || heading_ * points_.turn(crossing, nearest) > 0;
  }

  const Plane& points_;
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

std::vector<Pair> next_crossings(const DualLines& lines, const std::vector<Index>& order,
                                 Heading heading, std::span<const Index> wanted) {
  if (wanted.empty()) return {};
  const Lookout lookout(lines, heading);
  std::vector<Pair> crossings;
  if (2 * wanted.size() <= std::bit_width(order.size())) {
    const std::vector<Index> positions = positions_in(order);
    for (const Index line : wanted) crossings.push_back(lookout.scan(positions, line));
  } else {
    std::vector<Pair> nearest(order.size());
    for (const int side : {1, -1}) lookout.follow_envelope(order, side, nearest);
    for (const Index line : wanted) crossings.push_back(nearest[line]);
  }
  return crossings;
}

}  // namespace leadline
