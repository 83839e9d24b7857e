#include "regression/lms/frame.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/sites.hpp"
#include "support/random.hpp"

namespace leadline::lms {
namespace {

std::vector<BoundedColumn> barycentric(Table table, const std::vector<Index>& corners) {
  table.back().values = Numbers(std::vector<double>(table.back().size()));
  std::vector<BoundedColumn> coordinates;
  for (std::size_t j = 0; j < corners.size(); ++j) {
    std::vector<Rational> values(corners.size());
    values[j] = -1;
    coordinates.emplace_back(residuals(*interpolate(table, corners, values), table));
  }
  return coordinates;
}

// A row with a large coordinate makes a simplex that much larger in place of that corner.
bool enlarge(std::vector<Index>& corners, const std::vector<BoundedColumn>& coordinates,
             std::span<const Index> choices) {
  constexpr double kLarge = 100;
  for (std::size_t j = 0; j < corners.size(); ++j) {
    const auto size = [&](Index row) { return std::abs(coordinates[j][row].value); };
    const Index farthest = std::ranges::max(choices, {}, size);
    if (size(farthest) > kLarge) {
      corners[j] = farthest;
      return true;
    }
  }
  return false;
}

}  // namespace

BoundedColumn::BoundedColumn(const std::vector<double>& rounded) : BoundedColumn(rounded.size()) {
  for (std::size_t row = 0; row < rounded.size(); ++row) {
    data_[row] = rounded[row];
    data_[length_ + row] = Bounded::rounded(rounded[row]).error;
  }
}

WeightedRows::WeightedRows(const Table& rows) {
  const Sites sites(rows);
  std::vector<Index> order = identity_order(sites.weights.size());
  Random random;
  for (std::size_t i = 1; i < order.size(); ++i) std::swap(order[i], order[random.below(i + 1)]);
  for (const Column& column : sites.table) table.push_back(column.take(order));
  for (const Index site : order) {
    weights.push_back(sites.weights[site]);
    integers.push_back(homogeneous_row(sites.table, site));
  }
  weights.resize(padded(size()));
}

Frame::Frame(const WeightedRows& rows, const LinearFit& fit, Index h)
    : response(residuals(fit, rows.table)) {
  std::vector<Index> order = nearest_first({response.data(), rows.size()});
  std::vector<Index> corners = independent_rows(rows.table, order);
  order.resize(std::min<std::size_t>(h, order.size()));
  do {
    coordinates = barycentric(rows.table, corners);
  } while (enlarge(corners, coordinates, order));
}

}  // namespace leadline::lms
