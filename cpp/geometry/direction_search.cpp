#include "geometry/direction_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/search/boxes.hpp"
#include "geometry/search/circuits.hpp"
#include "geometry/search/descent.hpp"
#include "geometry/search/recursion.hpp"
#include "support/random.hpp"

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

// Moves a direction in floats off every row's boundary, within the leeway, and weighs it exactly.
Halfspace make_exact(const Frame& frame, const std::vector<float>& rough) {
  constexpr int kNoiseBits = 16;
  const Rows& rows = frame.rows();
  std::vector<float> heights(rows.stride);
  const Index at_most =
      dispatch([&]<Isa isa> { return measure_heights<isa>(rows, rough.data(), heights.data()); });
  std::vector<Index> doubtful;
  for (Index i = 0; i < rows.size; ++i) {
    if (std::abs(heights[i]) <= rows.margin()) doubtful.push_back(i);
  }
  for (Random random;;) {
    Halfspace halfspace{at_most, {}};
    for (const double value : rough) {
      const auto whole = std::llrint(std::ldexp(value, Rows::kLeewayBits + kNoiseBits + 1));
      halfspace.direction.emplace_back(whole + static_cast<int>(random.below(1 << kNoiseBits)));
    }
    const auto is_decided = [&](Index row) {
      checkpoint();
      const int side = dot(halfspace.direction, frame.exact(rows.names[row])).sign();
      if (side < 0) halfspace.weight -= rows.weights[row];
      return side != 0;
    };
    if (std::ranges::all_of(doubtful, is_decided)) return halfspace;
  }
}

double knob(const char* name, double value) {
  const char* text = getenv(name);
  return text ? atof(text) : value;
}

// Every `count`-th vector, from the given one.
Vectors share_of(const Vectors& vectors, std::size_t first, std::size_t count) {
  Vectors share{vectors.dimension, {}, {}, [=, &vectors](Index i) {
                  return vectors.exact(first + i * count);
                }};
  for (std::size_t i = first; i < vectors.size(); i += count)
    share.weights.push_back(vectors.weights[i]);
  for (std::size_t j = 0; j < vectors.dimension; ++j) {
    for (std::size_t i = first; i < vectors.size(); i += count) {
      share.rounded.push_back(vectors.rounded[j * vectors.size() + i]);
    }
  }
  return share;
}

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
    if (is_timed || record_.goal() > limits_.hardest) {
      bound_cheaply(is_timed ? d_ * d_ / 4 : 3);
    } else if (record_.goal() > 0 && d_ > 3 && record_.goal() <= 4 * (d_ - 3)) {
      pack_circuits(state_);
    }
    // Under a time limit the lower bound rises in passes, each with a higher ceiling.
    while (record_.goal() > 0 && record_.goal() <= limits_.hardest) {
      const Index lower = record_.proved();
      if (is_timed) record_.set_ceiling(lower + 1 + (record_.goal() - lower) / 4);
      reach_goal();
      record_.set_ceiling(limits_.ceiling);
    }
  }

 private:
  void bound_cheaply(std::size_t fruitless_descents) {
    if (record_.goal() == 0) return;
    // A packing takes a pass over all rows for each pivot.
    const std::size_t shares = vectors_.size() / (100 * d_);
    if (shares > 1 && record_.goal() > 4 * shares) {
      add_up_shares(shares);
    } else {
      pack_circuits(state_);
    }
    for (unsigned attempt = 1, last_gain = 0;
         attempt <= last_gain + fruitless_descents && record_.goal() > 0; ++attempt) {
      const Index before = record_.weight();
      state_.context.deadline.check();
      descend(state_, attempt);
      if (record_.weight() < before) last_gain = attempt;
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

  void reach_goal() {
    static const double pivots = knob("PIV", 0);
    if (!(pivots > 0 && search_circuits(state_, pivots)))
      search_boxes(state_, limits_.may_race ? available_workers() : 1);
    record_.prove(record_.goal());
  }

  const Vectors& vectors_;
  const SearchLimits& limits_;
  State& state_;
  Record& record_;
  std::size_t d_;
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
  const Halfspace best = record.exact().empty() ? make_exact(frame, record.rough())
                                                : Halfspace{record.weight(), record.exact()};
  return {fixed + record.proved(), fixed + static_cast<Index>(best.weight),
          frame.to_input(best.direction)};
}

}  // namespace search

WeightBounds search_directions(const Vectors& vectors, const SearchLimits& limits) {
  const search::Deadline deadline(limits.seconds);
  return search::search_within(vectors, limits, {deadline, vectors.size()});
}

}  // namespace leadline
