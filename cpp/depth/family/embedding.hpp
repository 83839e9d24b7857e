// Sites and queries as floats on one scale, for the depths that use distances.
#pragma once

#include <span>
#include <vector>

#include "depth/family/kernels.hpp"
#include "exact/linear_algebra.hpp"
#include "geometry/sites.hpp"

namespace leadline::family {

// Positive c, such that Σ c[j] (difference in stored column j)² is the squared distance, up to a
// factor.
using Metric = IntegerVector;

// The distance in the user's units.
Metric euclidean_metric(const Table& table);

// A coordinate is the offset from its column's median, times 2^shift, rounded once. Those of the
// sites are below 2^401, which leaves room in squares for far queries and for a bulk far smaller
// than its outliers. Those of a query may be infinite.
class Embedding {
 public:
  Embedding(const Sites& sites, const Queries& queries, const Metric& metric);

  std::size_t dimension() const { return shifts_.size(); }
  int shift(std::size_t column) const { return shifts_[column]; }
  // The metric in these coordinates: each is in [1, 4].
  std::span<const double> metric() const { return metric_; }
  // Of the sites, padded with zeros.
  const double* weights() const { return weights_.data(); }

  Points sites(std::size_t begin, std::size_t end) const {
    return {&sites_[begin], weights_.size(), dimension(), end - begin};
  }
  std::span<const double> site(std::size_t i) const { return point(i); }
  std::span<const double> query(std::size_t i) const { return point(site_count_ + i); }

  double square_of(std::span<const double> vector) const;
  void find_squares(Points points, std::span<const double> center, double* squares) const;

 private:
  std::span<const double> point(std::size_t i) const {
    return {&points_[i * dimension()], dimension()};
  }

  std::size_t site_count_;
  std::vector<int> shifts_;
  std::vector<double> metric_;
  std::vector<double> weights_;
  std::vector<double> sites_;   // by columns
  std::vector<double> points_;  // by rows: the sites, then the queries
};

}  // namespace leadline::family
