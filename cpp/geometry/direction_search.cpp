#include "geometry/direction_search.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "geometry/search/boxes.hpp"
#include "geometry/search/circuits.hpp"
#include "geometry/search/cost.hpp"
#include "geometry/search/descent.hpp"
#include "geometry/search/recursion.hpp"
#include "geometry/search/witness.hpp"

namespace leadline {
namespace search {
namespace {

// Below this many steps the recursion is done before a frame would be.
constexpr double kTinyRecursion = 24;

Index minus(Index a, Index b) { return a - std::min(a, b); }

WeightBounds by_recursion(const Vectors& vectors) {
  Halfspace lightest = lightest_by_recursion(vectors);
  const auto weight = static_cast<Index>(lightest.weight);
  return {weight, weight, std::move(lightest.direction)};
}

// Every `count`-th vector, from the given one.
Vectors share_of(const Vectors& vectors, std::size_t first, std::size_t count) {
  Vectors share;
  share.dimension = vectors.dimension;
  share.exact = [=, &vectors](Index i) { return vectors.exact(first + i * count); };
  for (std::size_t i = first; i < vectors.size(); i += count) {
    share.weights.push_back(vectors.weights[i]);
  }
  for (std::size_t j = 0; j < vectors.dimension; ++j) {
    for (std::size_t i = first; i < vectors.size(); i += count) {
      share.rounded.push_back(vectors.rounded[j * vectors.size() + i]);
    }
  }
  return share;
}

// Chooses and orders the methods for one search.
class Strategy {
 public:
  Strategy(const Vectors& vectors, const SearchLimits& limits, State& state)
      : vectors_(vectors),
        limits_(limits),
        state_(state),
        record_(state.record),
        d_(state.frame.rows().dimension) {}

  void run() {
    descend(state_, 0);
    const bool is_timed = std::isfinite(limits_.seconds);
    const Index goal = record_.goal();
    if (goal == 0) return;
    if (is_timed || goal > limits_.hardest) {
      bound_cheaply();
      descend_again(limits_.hardest > 0 ? 3 : 0);
    } else if (goal + 12 <= 4 * d_ && !suits_circuits()) {
      pack_circuits(state_);
    }
    while (record_.goal() > 0 && record_.goal() <= limits_.hardest) {
      if (is_timed) record_.set_ceiling(next_ceiling());
      // A lighter record is worth a twentieth of the time that the proof would take.
      const double attempts = seconds_to_prove(d_, vectors_.size(), record_.goal()) / 20 /
                              seconds_by_descent(d_, vectors_.size());
      if (d_ > 3) descend_again(std::min<double>(attempts, d_ * d_));
      if (record_.goal() > 0) reach_goal();
      record_.set_ceiling(limits_.ceiling);
    }
  }

 private:
  // Under a time limit the lower bound rises in passes, so that each one that ends is a gain.
  Index next_ceiling() const {
    const Index lower = record_.proved();
    const Index in_reach =
        hardest_within(state_.context.deadline.seconds_left() / 4, d_, vectors_.size());
    const Index step = std::max(minus(in_reach, lower) / 2, lower / 8) + 1;
    return std::min(lower + step, record_.goal());
  }

  void bound_cheaply() {
    // A packing takes a pass over all rows for each pivot.
    const std::size_t shares = vectors_.size() / (100 * d_);
    if (shares > 1 && record_.goal() > 4 * shares) {
      add_up_shares(shares);
    } else {
      pack_circuits(state_);
    }
  }

  // Until so many attempts in a row have gained nothing.
  void descend_again(double patience) {
    for (unsigned last_gain = attempt_;
         attempt_ + 1 - last_gain <= patience && record_.goal() > 0;) {
      const Index before = record_.weight();
      state_.context.deadline.check();
      descend(state_, ++attempt_);
      if (record_.weight() < before) last_gain = attempt_;
    }
  }

  // The least weight of a union is at least the sum of those of its parts.
  void add_up_shares(std::size_t count) {
    Index sum = 0;
    for (std::size_t first = 0; first < count && record_.goal() > 0; ++first) {
      const Vectors share = share_of(vectors_, first, count);
      sum += search_within(share, {.hardest = 0}, {state_.context.deadline, share.size()}).lower;
      record_.prove(minus(sum, state_.frame.weight_at_origin()));
      state_.context.deadline.check();
    }
  }

  bool suits_circuits() const {
    return d_ > 4 && seconds_by_circuits(d_, record_.goal()) <
                         seconds_by_boxes(d_, vectors_.size(), record_.goal());
  }

  void reach_goal() {
    const double most_pivots = 64.0 * d_ + seconds_by_boxes(d_, vectors_.size(), record_.goal()) /
                                               seconds_by_pivot(d_, vectors_.size());
    if (!suits_circuits() || !search_circuits(state_, most_pivots)) {
      search_boxes(state_, limits_.is_weight_enough ? available_workers() : 1);
    }
    record_.prove(record_.goal());
  }

  const Vectors& vectors_;
  const SearchLimits& limits_;
  State& state_;
  Record& record_;
  std::size_t d_;
  unsigned attempt_ = 0;
};

}  // namespace

WeightBounds search_within(const Vectors& vectors, const SearchLimits& limits, Context context) {
  if (vectors.dimension == 1 ||
      recursion_steps(vectors.size(), vectors.dimension) < kTinyRecursion) {
    return by_recursion(vectors);
  }
  const Frame frame(vectors, context.given);
  if (frame.rows().dimension == 1 || frame.rows().size == 0) return by_recursion(vectors);

  const Index fixed = frame.weight_at_origin();
  SearchLimits rest = limits;
  rest.floor = minus(limits.floor, fixed);
  rest.ceiling = minus(limits.ceiling, fixed);
  State state{frame, context, Record(rest)};
  try {
    Strategy(vectors, rest, state).run();
  } catch (const Deadline::Passed&) {  // NOLINT(bugprone-empty-catch): what is proved stands
  }
  const Record& record = state.record;
  if (limits.is_weight_enough && record.proved() == record.weight()) {
    return {fixed + record.weight(), fixed + record.weight(), {}};
  }
  const Halfspace best = record.exact().empty() ? halfspace_near(frame, as_integers(record.rough()))
                                                : Halfspace{record.weight(), record.exact()};
  return {fixed + record.proved(), fixed + static_cast<Index>(best.weight),
          frame.to_input(best.direction)};
}

}  // namespace search

Index hardest_within(double seconds, std::size_t dimension, std::size_t size) {
  const auto is_within = [&](Index goal) {
    return search::seconds_to_prove(dimension, size, goal) <= seconds;
  };
  const auto half = static_cast<Index>(size / 2 + 1);
  const auto goals = std::views::iota(Index{2}, half + 1);
  const Index hardest = std::ranges::partition_point(goals, is_within) - goals.begin() + 1;
  return hardest < half ? hardest : kMaxRows;
}

WeightBounds search_directions(const Vectors& vectors, const SearchLimits& limits) {
  const search::Deadline deadline(limits.seconds);
  return search::search_within(vectors, limits, {deadline, vectors.size()});
}

}  // namespace leadline
