#include "geometry/dual_lines.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "exact/ordering.hpp"
#include "geometry/sites.hpp"

namespace leadline {
namespace {

Order share(std::vector<Index> order) {
  return std::make_shared<const std::vector<Index>>(std::move(order));
}

// Takes lines of rising index, and reverses them but for parallel ones, which keep their order.
// Returns the number of pairs that changed places.
Count reverse_all_but_parallels(std::span<Index> lines, const Numbers& x) {
  std::ranges::reverse(lines);
  Count crossings = pairs_among(lines.size());
  for (std::size_t begin = 0, end = 1; begin < lines.size(); begin = end++) {
    while (end < lines.size() && x.difference(lines[begin], lines[end]) == 0) ++end;
    std::ranges::reverse(lines.subspan(begin, end - begin));
    crossings -= pairs_among(end - begin);
  }
  return crossings;
}

}  // namespace

DualLines::DualLines(const Numbers& x, const Numbers& y)
    : rows_(lexicographic_order({&x, &y})), points_(x.take(rows_), y.take(rows_)) {}

Wall DualLines::wall_at_infinity() const {
  std::vector<Index> far_right = identity_order(size());
  const Count finite_crossings = reverse_all_but_parallels(far_right, points_.x());
  return {share(std::move(far_right)), share(identity_order(size())),
          pairs_among(size()) - finite_crossings};
}

template <class Difference>
Wall DualLines::wall_by(const Difference& height_difference) const {
  std::vector<Index> before = identity_order(size());
  std::vector<std::span<Index>> vertices;
  sort_exactly(std::span(before), height_difference, [&](std::span<Index> concurrent) {
    if (!std::ranges::is_sorted(concurrent)) std::ranges::sort(concurrent);
    vertices.push_back(concurrent);
  });
  std::vector<Index> after = before;
  Count crossings = 0;
  for (const auto vertex : vertices) {
    const auto lines = std::span(after).subspan(vertex.data() - before.data(), vertex.size());
    crossings += reverse_all_but_parallels(lines, points_.x());
  }
  return {share(std::move(before)), share(std::move(after)), crossings};
}

Wall DualLines::wall_at(Pair crossing) const {
  return wall_by([&](Index line, Index pivot) { return points_.cross(crossing, {pivot, line}); });
}

Wall DualLines::wall_at(Ratio slope) const {
  return wall_by(
      [&](Index line, Index pivot) { return points_.intercept_difference(slope, line, pivot); });
}

}  // namespace leadline
