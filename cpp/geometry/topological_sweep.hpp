// The topological sweep (Edelsbrunner and Guibas 1989): O(n^2) time and O(n) memory.
//
// The cut is a curve, and may pass any vertex at which all the lines through it have arrived. So
// the vertices of one line, or of one level, come from left to right, but others in no set order.
//
// Invariant: two *horizon trees* extend the edges of the cut to the right. In one, a strand stops
// at the first that reaches it from below; in the other, from above. Two neighbours end at one
// vertex exactly when each is stopped by the other.
// Ties: of several strands that reach it at one point, a strand is stopped by the nearest, and
// remembers that there are more. A vertex waits for them all, and is one event.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "geometry/cut.hpp"

namespace leadline {

template <Sweepable Lines>
class TopologicalSweep {
 public:
  TopologicalSweep(const Lines& lines, std::span<const Index> from, std::span<const Index> to)
      : lines_(lines), cut_(lines, from, to), ready_(std::bit_ceil(cut_.size() / 2 + 1)) {
    from_below_.resize(cut_.floor() + 1, {cut_.floor()});
    from_above_.resize(cut_.floor() + 1, {Cut::ceiling()});
    // The floor and the ceiling must not seem to be stopped by a neighbour.
    from_above_[cut_.floor()].by = cut_.floor();
    from_below_[Cut::ceiling()].by = Cut::ceiling();
    extend({0, cut_.size()}, 0);
    for (Index gap = 0; gap < cut_.size();) {
      const std::size_t ready_before = offered_;
      offer(gap);
      gap = offered_ > ready_before ? ready_[ready_before].end : gap + cut_.width(cut_.over(gap));
    }
  }

  const Cut& cut() const { return cut_; }

  // The levels of a vertex that the cut may pass, or nothing at the end. A caller may put off
  // passing it, and take others first.
  std::optional<Levels> take() {
    if (taken_ == offered_) return std::nullopt;
    return in_queue(taken_++);
  }

  void pass(Levels levels) {
    cut_.pass(levels);
    if (levels.size() == 2) [[likely]] {
      stop_from_below(levels.begin);
      stop_from_above(levels.end);
    } else {
      extend(levels, 1);
    }
    offer(levels.begin);
    offer(levels.end);
  }

  // Whether the cut's edge at this level ends strictly before the crossing.
  bool ends_before(Index level, Pair crossing) const {
    const Strand strand = cut_.over(level);
    const Strand lower = from_below_[strand].by;
    const Strand upper = from_above_[strand].by;
    return (lower != cut_.floor() && lines_.compare(cut_.crossing(lower, strand), crossing) < 0) ||
           (upper != Cut::ceiling() && lines_.compare(cut_.crossing(strand, upper), crossing) < 0);
  }

 private:
  using Strand = Cut::Strand;

  struct Stop {
    Strand by;
    bool is_shared = false;  // `by` stops at the same point
  };

  // Puts the strands of these levels into both trees. After a vertex, the one that went on in
  // each tree is `spared` the search.
  void extend(Levels levels, Index spared) {
    const Index top = levels.end - spared * cut_.width(cut_.under(levels.end));
    for (Index gap = levels.begin; gap < top; gap += cut_.width(cut_.over(gap))) {
      stop_from_below(gap);
    }
    const Index bottom = levels.begin + spared * cut_.width(cut_.over(levels.begin));
    for (Index gap = levels.end; gap > bottom; gap -= cut_.width(cut_.under(gap))) {
      stop_from_above(gap);
    }
  }

  // Follows the tree from the strand under the gap, until it meets the strand over the gap.
  void stop_from_below(Index gap) {
    const Strand strand = cut_.over(gap);
    from_below_[strand] = follow(
        from_below_, cut_.under(gap), cut_.floor(), [&](Strand other) { return other > strand; },
        [&](Strand other, Strand next) { return compare_along(next, other, strand); });
  }

  void stop_from_above(Index gap) {
    const Strand strand = cut_.under(gap);
    from_above_[strand] = follow(
        from_above_, cut_.over(gap), Cut::ceiling(), [&](Strand other) { return other < strand; },
        [&](Strand other, Strand next) { return -compare_along(strand, other, next); });
  }

  // `outlasts(other, next)` is 1 if `other` meets our strand before `next` stops it, 0 on a tie.
  template <class Crosses, class Outlasts>
  static Stop follow(const std::vector<Stop>& tree, Strand other, Strand root, Crosses crosses,
                     Outlasts outlasts) {
    while (!crosses(other)) other = tree[other].by;
    for (Strand next = tree[other].by; next != root; other = next, next = tree[next].by) {
      const int sign = outlasts(other, next);
      if (sign >= 0) return {other, sign == 0};
    }
    return {other};
  }

  int compare_along(Strand lower, Strand middle, Strand upper) const {
    return lines_.compare_along(cut_.line(lower), cut_.line(middle), cut_.line(upper));
  }

  bool closes(Index gap) const {
    const Strand lower = cut_.under(gap);
    const Strand upper = cut_.over(gap);
    return ((from_above_[lower].by ^ upper) | (from_below_[upper].by ^ lower)) == 0;
  }

  // Marks the vertex at the end of this gap as ready, if all its strands have arrived.
  // Whether a gap closes is a coin toss, so the common case does not branch on it.
  void offer(Index gap) {
    if (from_below_[cut_.over(gap)].is_shared || from_above_[cut_.under(gap)].is_shared) {
      return offer_shared(gap);
    }
    in_queue(offered_) = cut_.around(gap);
    offered_ += closes(gap);
  }

  void offer_shared(Index gap) {
    if (!closes(gap)) return;
    Levels levels = cut_.around(gap);
    for (Index low = gap; from_below_[cut_.over(low)].is_shared;) {
      low = levels.begin;
      if (!closes(low)) return;
      levels.begin = cut_.around(low).begin;
    }
    for (Index high = gap; from_above_[cut_.under(high)].is_shared;) {
      high = levels.end;
      if (!closes(high)) return;
      levels.end = cut_.around(high).end;
    }
    in_queue(offered_++) = levels;
  }

  Levels& in_queue(std::size_t position) { return ready_[position & (ready_.size() - 1)]; }

  const Lines& lines_;
  Cut cut_;
  std::vector<Stop> from_below_;  // by strand
  std::vector<Stop> from_above_;
  // A queue, so that consecutive vertices are far apart, and the processor overlaps their work.
  std::vector<Levels> ready_;
  std::size_t taken_ = 0;
  std::size_t offered_ = 0;
};

// The guided topological sweep (Edelsbrunner and Souvaine 1990), within the same bounds.
//
// Invariant: edges of the cut that are `distance` levels apart overlap from left to right. So when
// a vertex on level k is taken, the cut's lines at levels k - distance and k + distance are truly
// on those levels straight below and above the vertex. The leftmost vertex never has to wait.
template <Sweepable Lines>
class GuidedSweep {
 public:
  GuidedSweep(const Lines& lines, std::span<const Index> from, std::span<const Index> to,
              Index distance)
      : sweep_(lines, from, to), distance_(distance), waiting_(from.size()) {}

  const Cut& cut() const { return sweep_.cut(); }

  std::optional<Levels> take() {
    while (!woken_.empty()) {
      const Index level = woken_.back();
      woken_.pop_back();
      const Levels levels = std::exchange(waiting_[level], {});
      if (levels.size() > 0 && admit(levels, level)) return levels;
    }
    while (const auto levels = sweep_.take()) {
      if (admit(*levels, levels->begin)) return levels;
    }
    return std::nullopt;
  }

  void pass(Levels levels) {
    sweep_.pass(levels);
    for (Index level = levels.begin; level < levels.end; ++level) {
      for (const Index partner : partners(level)) {
        if (partner < cut().size() && waiting_[partner].size() > 0) woken_.push_back(partner);
      }
    }
  }

 private:
  // One that would be negative wraps around, and so is out of range too.
  std::array<Index, 2> partners(Index level) const {
    return {level - distance_, level + distance_};
  }

  // Checks the vertex's levels from `first` up, and leaves it waiting at one whose partner lags.
  bool admit(Levels levels, Index first) {
    const Pair crossing = Vertex{cut().order(), levels}.crossing();
    for (Index level = first; level < levels.end; ++level) {
      for (const Index partner : partners(level)) {
        if (partner < cut().size() && sweep_.ends_before(partner, crossing)) {
          waiting_[level] = levels;
          return false;
        }
      }
    }
    return true;
  }

  TopologicalSweep<Lines> sweep_;
  Index distance_;
  std::vector<Levels> waiting_;  // by level
  std::vector<Index> woken_;
};

}  // namespace leadline
