#include "depth/family/embedding.hpp"

#include <algorithm>
#include <optional>

#include "depth/family/offsets.hpp"
#include "support/job.hpp"

namespace leadline::family {

Metric euclidean_metric(const Table& table) {
  std::vector<Rational> squares;
  for (const Column& column : table) squares.push_back(column.scale.unit * column.scale.unit);
  return primitive(to_integers(squares));
}

Embedding::Embedding(const Sites& sites, const Queries& queries, const Metric& metric)
    : site_count_(sites.weights.size()), weights_(sites.weights.begin(), sites.weights.end()) {
  constexpr int kTop = 400;
  const std::size_t width = sites.table.size();
  std::vector<Ruler> rulers;
  std::optional<int> widest;
  for (std::size_t j = 0; j < width; ++j) {
    const Ruler& ruler = rulers.emplace_back(sites.table[j]);
    shifts_.push_back((metric[j].bit_width() - 1) / 2);
    metric_.push_back(nearest_double(metric[j], 1, -2 * shifts_[j]));
    const int reach = shifts_[j] + ruler.exponent();
    if (!ruler.is_constant()) widest = std::max(reach, widest.value_or(reach));
  }

  weights_.resize(padded(site_count_));
  sites_.resize(width * weights_.size());
  points_.resize(width * (site_count_ + queries.at(0).size()));
  for (std::size_t j = 0; j < width; ++j) {
    checkpoint();
    shifts_[j] += kTop - widest.value_or(0);
    std::vector<double> column = rulers[j].offsets(Ratios(sites.table[j].values), -shifts_[j]);
    std::ranges::copy(column, &sites_[j * weights_.size()]);
    const std::vector<double> queried = rulers[j].offsets(queries[j], -shifts_[j]);
    column.insert(column.end(), queried.begin(), queried.end());
    for (std::size_t i = 0; i < column.size(); ++i) points_[i * width + j] = column[i];
  }
}

double Embedding::square_of(std::span<const double> vector) const {
  double square = 0;
  for (std::size_t j = 0; j < vector.size(); ++j) square += metric_[j] * vector[j] * vector[j];
  return square;
}

void Embedding::find_squares(Points points, std::span<const double> center, double* squares) const {
  dispatch(
      [&]<Isa isa> { family::find_squares<isa>(points, metric_.data(), center.data(), squares); });
}

}  // namespace leadline::family
