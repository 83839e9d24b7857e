#include "regression/lms/vertex.hpp"

#include <algorithm>
#include <utility>

namespace leadline::lms {
namespace {

template <class Value>
std::optional<LinearFit> interpolate_at(const Table& table, std::span<const Contact> basis,
                                        const Value& value_at) {
  std::vector<Index> rows;
  std::vector<Rational> values;
  for (const Contact contact : basis) {
    rows.push_back(contact.row);
    values.push_back(value_at(contact));
  }
  return interpolate(table, rows, values);
}

Rational fitted_value(const LinearFit& fit, const Table& table, Index row) {
  Rational value = fit.intercept;
  for (std::size_t j = 0; j < fit.slopes.size(); ++j) {
    value += fit.slopes[j] * table[j].values.exact(row);
  }
  return value;
}

}  // namespace

std::optional<Vertex> Vertex::at(const WeightedRows& rows, Index h, const Rational& half_width,
                                 std::span<const Contact> basis) {
  auto fit = interpolate_at(rows.table, basis, [&](Contact contact) {
    return rows.table.back().values.exact(contact.row) - half_width * contact.side;
  });
  if (!fit) return std::nullopt;
  const Residuals residuals(*fit, rows.table);
  const std::vector<signed char> places = residuals.places(half_width);

  Vertex vertex;
  vertex.fit_ = std::move(*fit);
  vertex.sides_.resize(rows.size());
  for (Index row = 0; row < rows.size(); ++row) {
    if (places[row] > 0) continue;
    vertex.weight_ += rows.weights[row];
    if (places[row] < 0) {
      vertex.inner_.push_back(row);
      vertex.inner_weight_ += rows.weights[row];
    } else {
      const int side = residuals.exact(row).sign();
      vertex.contacts_.push_back({row, side});
      vertex.sides_[row] = static_cast<signed char>(side);
    }
  }
  return vertex.weight_ >= h ? std::optional(std::move(vertex)) : std::nullopt;
}

// As the half-width falls by t, the fit gains t * drift.
std::optional<LinearFit> Vertex::shrink(const WeightedRows& rows, Index h,
                                        const Rational& half_width,
                                        std::span<const Contact> basis) const {
  const Table& table = rows.table;
  const LinearFit drift =
      *interpolate_at(table, basis, [](Contact contact) { return Rational(contact.side); });
  std::vector<Index> staying = inner_;
  double weight = inner_weight_;
  for (const auto [row, side] : contacts_) {
    if (fitted_value(drift, table, row) * side < 1) continue;
    staying.push_back(row);
    weight += rows.weights[row];
  }
  if (weight < h) return std::nullopt;

  Rational step = half_width;
  for (const Index row : staying) {
    const Rational residual = table.back().values.exact(row) - fitted_value(fit_, table, row);
    const Rational rate = fitted_value(drift, table, row);
    for (const int side : {-1, 1}) {
      const Rational closing = Rational(1) - rate * side;
      if (closing.sign() > 0) step = std::min(step, (half_width - residual * side) / closing);
    }
  }
  LinearFit narrower = fit_;
  narrower.intercept += step * drift.intercept;
  for (std::size_t j = 0; j < drift.slopes.size(); ++j)
    narrower.slopes[j] += step * drift.slopes[j];
  return narrower;
}

}  // namespace leadline::lms
