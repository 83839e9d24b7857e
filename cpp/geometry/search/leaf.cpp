#include "geometry/search/leaf.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geometry/search/recursion.hpp"

namespace leadline::search {
namespace {

constexpr int kMostZooms = 3;
constexpr double kFewSteps = 2000;
constexpr std::int64_t kOne = std::int64_t{1} << Rows::kLeewayBits;

// A box in integers.
class Enclosure {
 public:
  Enclosure(Box box, std::size_t dimension) : box_(box), dimension_(dimension) {
    while (box.reach[face_] > 0) ++face_;
  }

  std::size_t face() const { return face_; }
  int side() const { return box_.center[face_] > 0 ? 1 : -1; }

  // Whether this box answers for a direction on its side of the cube. It leaves its upper walls to
  // its neighbours, so that one vertex is not solved many times.
  bool owns(const Direction& direction) const {
    const Integer length = abs(direction[face_]);
    for (std::size_t j = 0; j < dimension_; ++j) {
      if (j == face_) continue;
      const Integer position = direction[j] * kOne;
      const std::int64_t high = end(j, 1);
      if (position < length * end(j, -1)) return false;
      if (position >= length * high + (high == kOne ? 1 : 0)) return false;
    }
    return true;
  }

  // Vectors that are all outside exactly in the interior of the box, widened by the rows' leeway.
  std::vector<Direction> walls() const {
    std::vector<Direction> walls;
    for (std::size_t j = 0; j < dimension_; ++j) {
      if (j == face_) continue;
      for (const int way : {-1, 1}) {
        Direction& wall = walls.emplace_back(dimension_);
        wall[j] = way * kOne;
        wall[face_] = -side() * (way * end(j, way) + 1);
      }
    }
    return walls;
  }

 private:
  std::int64_t end(std::size_t axis, int way) const {
    return static_cast<std::int64_t>((box_.center[axis] + way * box_.reach[axis]) * kOne);
  }

  Box box_;
  std::size_t dimension_;
  std::size_t face_ = 0;
};

std::optional<Halfspace> search_below(Bundle bundle, Index gap, Context context) {
  const Vectors vectors =
      vectors_of(bundle.dimension, std::move(bundle.vectors), std::move(bundle.weights));
  WeightBounds found = search_within(vectors, {.ceiling = gap}, context);
  context.deadline.check();
  if (found.upper >= gap) return std::nullopt;
  return Halfspace{found.upper, std::move(found.direction)};
}

std::optional<Halfspace> solve_vertex(const Bundle& bundle, Direction vertex, const Enclosure& box,
                                      Index gap, const Context& context) {
  const auto face = static_cast<std::ptrdiff_t>(box.face());
  if (vertex[face].sign() != box.side()) {
    for (Integer& value : vertex) value = -value;
  }
  if (!box.owns(vertex)) return std::nullopt;

  Bundle around = bundle;
  --around.dimension;
  for (Direction& vector : around.vectors) vector.erase(vector.begin() + face);
  auto found = search_below(std::move(around), gap,
                            {context.deadline, bundle.vectors.size(), context.zooms});
  if (!found) return std::nullopt;
  found->direction.emplace(found->direction.begin() + face);
  found->direction = tilted(std::move(vertex), found->direction, box.walls());
  return found;
}

std::optional<Halfspace> solve_between_walls(Bundle bundle, const Enclosure& box, Index gap,
                                             const Context& context) {
  const std::size_t given = bundle.vectors.size();
  for (Direction& wall : box.walls()) bundle.add(std::move(wall), gap);
  const Count total = std::accumulate(bundle.weights.begin(), bundle.weights.end(), Count{0});
  if (context.zooms == kMostZooms || total > kMaxRows ||
      recursion_steps(given, bundle.dimension) < kFewSteps) {
    return lightest_by_recursion(bundle, gap, context.deadline);
  }
  return search_below(std::move(bundle), gap, {context.deadline, given, context.zooms + 1});
}

}  // namespace

void solve_leaf(State& state, Box box, const Rows& undecided, Index inside) {
  const std::size_t d = undecided.dimension;
  Bundle bundle;
  bundle.dimension = d;
  Echelon echelon(d);
  for (std::size_t i = 0; i < undecided.size; ++i) {
    if (i % 64 == 0) state.context.deadline.check();
    bundle.add(state.frame.exact(undecided.names[i]), undecided.weights[i]);
    if (echelon.rank() < d) echelon.add(bundle.vectors.back());
    if (undecided.names[i] < state.context.given) bundle.pivots = i + 1;
  }
  if (echelon.rank() + 1 < d) return;

  const Enclosure enclosure(box, d);
  const Index gap = state.record.goal() - inside;
  auto found = echelon.rank() < d
                   ? solve_vertex(bundle, echelon.null_space()[0], enclosure, gap, state.context)
                   : solve_between_walls(std::move(bundle), enclosure, gap, state.context);
  if (found) state.record.offer(inside + found->weight, std::move(found->direction));
}

}  // namespace leadline::search
