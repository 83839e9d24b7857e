#include "depth/radon.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "geometry/direction_search.hpp"
#include "geometry/sites.hpp"
#include "support/job.hpp"
#include "support/random.hpp"

namespace leadline {
namespace {

using Point = std::vector<double>;
using Mixture = std::map<Index, double>;  // the weights of a convex combination

constexpr double kSecondsToCertify = 0.05;

// The coefficients of an affine dependence among the fewest first points that have one.
std::vector<double> affine_dependence(const std::vector<Point>& points) {
  const std::size_t d = points[0].size();
  std::vector<Point> columns(points.begin() + 1, points.end());
  for (std::size_t j = 0; j < d; ++j) {
    double largest = 0;
    for (Point& column : columns) largest = std::max(largest, std::abs(column[j] -= points[0][j]));
    for (Point& column : columns) column[j] = largest > 0 ? column[j] / largest : 0;
  }

  // Gauss-Jordan, until a column is left with nothing but rounding errors below the diagonal.
  const auto size_of = [](double value) { return std::abs(value); };
  std::size_t rank = 0;
  for (; rank < d; ++rank) {
    Point pivots = columns[rank];
    const std::size_t row =
        std::ranges::max_element(pivots.begin() + rank, pivots.end(), {}, size_of) - pivots.begin();
    if (std::abs(pivots[row]) <= 1e-11 * std::abs(std::ranges::max(pivots, {}, size_of))) break;
    std::swap(pivots[rank], pivots[row]);
    for (std::size_t k = rank + 1; k <= d; ++k) {
      Point& column = columns[k];
      std::swap(column[rank], column[row]);
      const double factor = column[rank] / pivots[rank];
      for (std::size_t j = 0; j < d; ++j) column[j] -= factor * pivots[j];
      column[rank] = factor;
    }
  }
  std::vector<double> coefficients(rank + 2, -1);
  std::copy_n(columns[rank].begin(), rank, coefficients.begin() + 1);
  coefficients[0] = -std::accumulate(coefficients.begin() + 1, coefficients.end(), 0.0);
  return coefficients;
}

class RadonLevels {
 public:
  // Requires d + 2 rows.
  RadonLevels(const Table& table, const std::vector<Index>& rows, Random& random)
      : table_(table), rows_(rows), d_(table.size()) {
    const double bits = static_cast<double>(d_) * std::log2(static_cast<double>(rows.size()));
    const int count = static_cast<int>(std::log2(bits)) + 3;
    const auto widest = static_cast<double>(std::max<std::size_t>(20 * d_, 2000 / d_));
    for (int above = count - 1; above >= 0; --above) {
      add_level(static_cast<std::size_t>(std::min(widest, std::pow(d_ + 2, above))), random.next());
    }
  }

  // The one point of the last level, in terms of the rows.
  Mixture top() const {
    Mixture mixture{{0, 1}};
    for (std::size_t level = levels_.size(); level-- > 0;) {
      Mixture below;
      for (const auto& [index, weight] : mixture) {
        for (const auto& [parent, share] : levels_[level][index].parents) {
          below[level == 0 ? rows_[parent] : parent] += weight * share;
        }
      }
      mixture = std::move(below);
    }
    return mixture;
  }

 private:
  struct Node {
    Point point;
    std::vector<std::pair<Index, double>> parents;  // in the level below, with their shares
  };

  void add_level(std::size_t size, std::uint64_t seed) {
    std::vector<Node> level(size);
    parallel_for(size, 1 + 1'000'000 / (d_ * d_ * d_ + 1000),
                 [&](std::size_t begin, std::size_t end) {
                   for (std::size_t i = begin; i < end; ++i)
                     level[i] = radon_point(Random(seed + i));
                 });
    levels_.push_back(std::move(level));
  }

  Point point_below(Index i) const {
    if (!levels_.empty()) return levels_.back()[i].point;
    Point offset;
    for (const Column& column : table_) {
      offset.push_back(
          std::clamp(column.values.difference(rows_[i], rows_[rows_.size() / 2]), -1e150, 1e150));
    }
    return offset;
  }

  Node radon_point(Random random) const {
    std::vector<Index> group;
    std::vector<Point> points;
    while (group.size() < d_ + 2) {
      const auto i =
          static_cast<Index>(random.below(levels_.empty() ? rows_.size() : levels_.back().size()));
      if (std::ranges::find(group, i) != group.end()) continue;
      group.push_back(i);
      points.push_back(point_below(i));
    }
    const std::vector<double> coefficients = affine_dependence(points);
    double total = 0;
    for (const double coefficient : coefficients) total += std::min(coefficient, 0.0);
    if (!std::isfinite(total)) return {points[0], {{group[0], 1}}};

    Node node{Point(d_), {}};
    for (std::size_t k = 0; k < coefficients.size(); ++k) {
      const double share = coefficients[k] / total;
      if (!(share > 0)) continue;
      node.parents.emplace_back(group[k], share);
      for (std::size_t j = 0; j < d_; ++j) node.point[j] += share * points[k][j];
    }
    return node;
  }

  const Table& table_;
  const std::vector<Index>& rows_;
  std::size_t d_;
  std::vector<std::vector<Node>> levels_;
};

// Weights that are mere rounding errors vanish here, and with them the rows off a crowded flat.
std::vector<Rational> combine(const Table& table, const Mixture& mixture) {
  std::vector<Dyadic> sums(table.size());
  double total = 0;
  for (const auto& [row, share] : mixture) {
    const double weight = std::rint(share * 0x1p32);
    total += weight;
    for (std::size_t j = 0; j < table.size() && weight > 0; ++j) {
      sums[j] = sums[j] + Dyadic::of(weight) * AsDyadic{}(table[j].values[row]);
    }
  }
  std::vector<Rational> point;
  for (const Dyadic& sum : sums) point.push_back(Rational(sum) / Rational::of(total));
  return point;
}

// With fewer than d + 2 rows the promise is a count of 1, which any point of their hull keeps.
Mixture draw(const Table& table, const std::vector<Index>& rows, Random& random) {
  if (rows.size() >= table.size() + 2) return RadonLevels(table, rows, random).top();
  Mixture mean;
  for (const Index row : rows) mean[row] = 1 / static_cast<double>(rows.size());
  return mean;
}

}  // namespace

DeepPoint approximate_centerpoint(const Table& table, std::uint64_t seed) {
  const Sites sites(table);
  const std::size_t d = table.size();
  const std::size_t promised = (table[0].size() - 1) / ((d + 2) * (d + 2)) + 1;
  // As rows of the sites' table, in an order that does not depend on the input's.
  std::vector<Index> rows;
  for (Index site = 0; site < sites.weights.size(); ++site)
    rows.insert(rows.end(), sites.weights[site], site);

  Random random(seed);
  DeepPoint best;
  for (std::size_t attempt = 0; attempt < 4 * d + 8 && best.lower < promised && !rows.empty();
       ++attempt) {
    std::vector<Rational> point = combine(sites.table, draw(sites.table, rows, random));
    const Vectors vectors = vectors_from(point, sites.table, sites.weights);
    const WeightBounds bounds = search_directions(
        vectors, {.hardest = hardest_within(kSecondsToCertify, d, vectors.size())});
    // A shallow point has just missed a crowded flat, drawn aside by the few rows beyond it.
    if (bounds.upper < promised) {
      std::erase_if(rows, [&](Index site) {
        checkpoint();
        return dot(bounds.direction, vectors.exact(site)).sign() > 0;
      });
    }
    // The point is in the hull, whatever the search has proved.
    const Index lower = std::max<Index>(bounds.lower, 1);
    if (lower > best.lower) best = {std::move(point), lower, bounds.upper};
  }
  for (std::size_t j = 0; j < d; ++j) best.point[j] = table[j].scale.to_user(best.point[j]);
  return best;
}

}  // namespace leadline
