#include "depth/family/elliptical.hpp"

#include <algorithm>
#include <climits>
#include <stdexcept>

#include "depth/family/offsets.hpp"
#include "depth/family/pairs.hpp"
#include "support/job.hpp"

namespace leadline::family {
namespace {

// Square matrices are flat, by rows, in stored units, and right up to a positive factor.
IntegerVector covariance_of(const Sites& sites) {
  const std::size_t width = sites.table.size();
  std::vector<Dyadic> sums(width);
  std::vector<Dyadic> products(width * width);
  std::vector<Dyadic> row(width);
  for (std::size_t i = 0; i < sites.weights.size(); ++i) {
    checkpoint();
    for (std::size_t j = 0; j < width; ++j) {
      row[j] = AsDyadic{}(sites.table[j].values[i]);
      const Dyadic weighted = Dyadic{sites.weights[i], 0} * row[j];
      sums[j] = sums[j] + weighted;
      for (std::size_t k = 0; k <= j; ++k) {
        products[j * width + k] = products[j * width + k] + weighted * row[k];
      }
    }
  }
  const Dyadic rows{sites.site_of_row.size(), 0};
  for (std::size_t j = 0; j < width; ++j) {
    for (std::size_t k = 0; k <= j; ++k) {
      products[j * width + k] = rows * products[j * width + k] - sums[j] * sums[k];
      products[k * width + j] = products[j * width + k];
    }
  }
  return to_integers(products);
}

IntegerVector to_stored(const Scatter& scatter, const Table& table) {
  std::vector<Rational> entries;
  for (std::size_t j = 0; j < table.size(); ++j) {
    for (std::size_t k = 0; k < table.size(); ++k) {
      entries.push_back(scatter.at(j).at(k) / (table[j].scale.unit * table[k].scale.unit));
    }
  }
  return to_integers(entries);
}

// A combination of the columns, and its variance.
struct Axis {
  IntegerVector coefficients;
  Integer variance;
};

// Axis j is column j less its regression on those before it.
std::vector<Axis> uncorrelated_axes(const IntegerVector& scatter, std::size_t width) {
  std::vector<Axis> axes;
  Echelon earlier(width);
  for (std::size_t j = 0; j < width; ++j) {
    checkpoint();
    const auto row = std::span(scatter).subspan(j * width, width);
    IntegerVector coefficients = earlier.null_vector(j);
    Integer variance = dot(row, coefficients) * coefficients[j];
    if (variance.sign() <= 0) throw std::invalid_argument("scatter must be positive definite");
    coefficients.resize(j + 1);
    axes.push_back({std::move(coefficients), std::move(variance)});
    earlier.add(row);
  }
  return axes;
}

// The sites' coordinates along an axis, over the power of two, also returned, that keeps them
// below 1.
std::pair<Numbers, int> project(const Table& table, const Axis& axis) {
  std::vector<Dyadic> values(table[0].size());
  int top = INT_MIN;
  for (std::size_t i = 0; i < values.size(); ++i) {
    checkpoint();
    Dyadic& value = values[i];
    for (std::size_t j = 0; j < axis.coefficients.size(); ++j) {
      value = value + Dyadic{axis.coefficients[j], 0} * AsDyadic{}(table[j].values[i]);
    }
    if (value.mantissa.sign() != 0)
      top = std::max(top, value.mantissa.bit_width() + value.exponent);
  }
  if (top == INT_MIN) top = 0;
  for (Dyadic& value : values) value.exponent -= top;
  return {Numbers(std::move(values)), top};
}

}  // namespace

std::vector<double> elliptical_depths(const Sites& sites, const Queries& queries,
                                      const std::optional<Scatter>& scatter) {
  const std::size_t width = sites.table.size();
  const std::vector<Axis> axes = uncorrelated_axes(
      primitive(scatter ? to_stored(*scatter, sites.table) : covariance_of(sites)), width);

  Sites turned = sites;
  std::vector<Rational> units;
  std::vector<Rational> metric;
  for (std::size_t j = 0; j < width; ++j) {
    auto [values, exponent] = project(sites.table, axes[j]);
    turned.table[j] = {std::move(values), {}};
    units.push_back(Rational::power(2, exponent));
    metric.push_back(units[j] * units[j] / axes[j].variance);
  }
  Queries turned_queries(width);
  for (std::size_t query = 0; query < queries[0].size(); ++query) {
    checkpoint();
    std::vector<Rational> point = exact_point(queries, query);
    point.emplace_back(1);
    const IntegerVector whole = to_integers(point);
    for (std::size_t j = 0; j < width; ++j) {
      const Integer along = dot(axes[j].coefficients, std::span(whole).first(j + 1));
      turned_queries[j].push_back(
          Rational(along * units[j].denominator(), whole.back() * units[j].numerator()));
    }
  }
  return pair_depths(turned, turned_queries, to_integers(metric), PairRegion::ball);
}

}  // namespace leadline::family
