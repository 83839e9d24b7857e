#include "depth/regions/cloud.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/job.hpp"
#include "support/random.hpp"

namespace leadline::regions {
namespace {

Numbers zeros(std::size_t size) { return Numbers(std::vector<double>(size)); }

Plane plane_of(Table& table) {
  if (table.size() > 2 || table[0].size() == 0) {
    throw std::invalid_argument("a planar region needs rows of one or two columns");
  }
  Numbers y = table.size() == 2 ? std::move(table[1].values) : zeros(table[0].size());
  return {std::move(table[0].values), std::move(y)};
}

// Adds a point level with the first row, and one straight above or below it.
Plane with_spare_points(const Plane& rows) {
  Numbers x = rows.x();
  Numbers y = rows.y();
  const auto other_than = [](Scalar value) { return value.rounded == 0 ? 1.0 : 0.0; };
  x.push_back(other_than(x[0]));
  y.push_back(AsDyadic{}(y[0]));
  x.push_back(AsDyadic{}(x[0]));
  y.push_back(other_than(y[0]));
  return {std::move(x), std::move(y)};
}

}  // namespace

Cloud::Cloud(Table table) : size_(table.at(0).size()), points_(plane_of(table)) {
  for (Column& column : table) scales_.push_back(std::move(column.scale));
  find_axes();
  if (dimension_ == 2) {
    spreads_ = {points_.x().whole_spread(), points_.y().whole_spread()};
    return;
  }
  points_ = with_spare_points(points_);
  if (dimension_ == 0) axes_[0] = {0, size_};
  axes_[1] = {0, points_.turn(axes_[0], {0, size_}) == 0 ? size_ + 1 : size_};
  if (points_.turn(axes_[0], axes_[1]) < 0) axes_[1] = reversed(axes_[1]);
}

void Cloud::find_axes() {
  interruptible_for(size_, [&](Index row) {
    if (dimension_ == 0 && !points_.coincide(0, row)) {
      axes_[dimension_++] = {0, row};
    } else if (const int turn = dimension_ == 1 ? points_.turn(axes_[0], {0, row}) : 0) {
      axes_[dimension_++] = turn > 0 ? Pair{0, row} : Pair{row, 0};
    }
  });
}

double Cloud::height_bound(Pair direction) const {
  const auto [tail, head] = direction;
  return std::abs(points_.x().difference(head, tail)) * spreads_[1] +
         std::abs(points_.y().difference(head, tail)) * spreads_[0];
}

double Cloud::height_scale(Pair direction) const {
  if (is_on_grid()) return 1;
  const auto [tail, head] = direction;
  const double length = std::max(std::abs(points_.x().difference(head, tail)),
                                 std::abs(points_.y().difference(head, tail)));
  return std::ldexp(1.0, -32 - std::clamp(std::ilogb(length), -1000, 1024));
}

Cloud Cloud::take(std::span<const Index> rows) const {
  Table table{{points_.x().take(rows), scales_[0]}};
  if (scales_.size() == 2) table.push_back({points_.y().take(rows), scales_[1]});
  return Cloud(std::move(table));
}

Cloud Cloud::sample(Index size) const {
  Random random(size_);
  std::vector<Index> rows(size);
  const Count stride = size_ / size;
  for (Index i = 0; i < size; ++i) rows[i] = Count{i} * size_ / size + random.below(stride);
  return take(rows);
}

Queries Cloud::in_plane(Queries queries) const {
  if (scales_.size() == 1) queries.emplace_back(zeros(queries.at(0).size()));
  return queries;
}

}  // namespace leadline::regions
