#include "geometry/direction_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/search/boxes.hpp"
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

// Returns a lower bound. Under a time limit it rises in passes, each with a higher ceiling.
Index prove_lower_bound(State& state, Index ceiling, bool in_passes) {
  Record& record = state.record;
  Index lower = 0;
  try {
    descend(state, 0);
    while (lower < record.goal()) {
      if (in_passes) record.set_ceiling(lower + 1 + (record.goal() - lower) / 4);
      search_boxes(state);
      lower = std::max(lower, record.goal());
      record.set_ceiling(ceiling);
    }
  } catch (const Deadline::Passed&) {  // NOLINT(bugprone-empty-catch): what is proved stands
  }
  return lower;
}

}  // namespace

WeightBounds search_within(const Vectors& vectors, const SearchLimits& limits, Context context) {
  if (vectors.dimension == 1 ||
      recursion_steps(vectors.size(), vectors.dimension) < kTinyRecursion) {
    return by_recursion(vectors);
  }
  const Frame frame(vectors, context.given);
  if (frame.rows().dimension == 1 || frame.rows().size == 0) return by_recursion(vectors);

  const Index fixed = frame.weight_at_origin();
  const SearchLimits rest{minus(limits.floor, fixed), minus(limits.ceiling, fixed),
                          limits.tolerance};
  State state{frame, context, Record(rest)};
  const Index lower = prove_lower_bound(state, rest.ceiling, std::isfinite(limits.seconds));
  const Record& record = state.record;
  const Halfspace best = record.exact().empty() ? make_exact(frame, record.rough())
                                                : Halfspace{record.weight(), record.exact()};
  return {fixed + lower, fixed + static_cast<Index>(best.weight), frame.to_input(best.direction)};
}

}  // namespace search

WeightBounds search_directions(const Vectors& vectors, const SearchLimits& limits) {
  const search::Deadline deadline(limits.seconds);
  return search::search_within(vectors, limits, {deadline, vectors.size()});
}

}  // namespace leadline
