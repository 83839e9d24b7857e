#include "regression/lad/proposal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <mutex>
#include <numeric>
#include <string_view>
#include <utility>

#include "regression/dense/whitening.hpp"
#include "regression/lad/float_simplex.hpp"
#include "support/job.hpp"
#include "support/sorting.hpp"

namespace leadline::lad {
namespace {

using dense::kBlockRows;
using dense::Matrix;
using dense::Vector;
using Rows = std::vector<Index>;

// The given rows, then others: one from each of `count` equal stretches of [0, total).
Rows sample_after(Rows rows, std::size_t count, std::size_t total) {
  Rows taken = rows;
  std::ranges::sort(taken);
  auto next_taken = taken.begin();
  rows.reserve(rows.size() + count);
  Random random(count);
  for (std::size_t i = 0, begin = 0; i < count; ++i) {
    const std::size_t end = (i + 1) * total / count;
    const auto row = static_cast<Index>(begin + random.below(end - begin));
    while (next_taken != taken.end() && *next_taken < row) ++next_taken;
    if (next_taken == taken.end() || *next_taken != row) rows.push_back(row);
    begin = end;
  }
  return rows;
}

Vector lengths_of(const Matrix& design) {
  Vector lengths(design.rows());
  dense::squared_lengths(design, lengths);
  for (double& length : lengths) length = std::sqrt(length);
  return lengths;
}

class Proposer {
 public:
  // The coordinates come from the pilot sample.
  Proposer(std::span<const Column> predictors, Rows pilot, Response response, double quantile)
      : predictors_(predictors),
        pilot_(std::move(pilot)),
        whitening_(predictors, pilot_, Vector(pilot_.size(), 1)),
        response_(response),
        quantile_(quantile),
        total_(predictors[0].size()) {}

  // Whether no row has much of the pilot's leverage, which is at most 1.
  bool is_even() const {
    const double longest = std::ranges::max(lengths_of(whitening_.take(pilot_)));
    return longest * longest < 0.2 * static_cast<double>(pilot_.size());
  }

  // Changes to coordinates in which the length of a row measures its sway over absolute residuals.
  void balance() {
    for (int round = 0; round < 4; ++round) {
      Vector weights = lengths_of(whitening_.take(pilot_));
      for (double& weight : weights) weight = 1 / weight;
      whitening_ = dense::Whitening(predictors_, pilot_, weights);
    }
  }

  // Fits ever larger uniform samples, each from the fit of the one before.
  std::optional<FloatVertex> fit_sample(std::size_t count, const Rows& spanning) const {
    std::optional<FloatVertex> start;
    if (count > 100 * spanning.size()) start = fit_sample(count / 8, spanning);
    const Rows rows = sample_after(start ? start->basis : spanning, count, total_);
    return solve(pose(rows), rows, start.has_value());
  }

  // Fits about `count` rows, drawn by their lengths and weighted to stand for the others.
  std::optional<FloatVertex> fit_weighted_sample(std::size_t count, const Rows& spanning) const {
    const Vector typical = lengths_of(whitening_.take(pilot_));
    const double certain = std::reduce(typical.begin(), typical.end()) /
                           static_cast<double>(typical.size() * count) *
                           static_cast<double>(total_);
    Rows rows = spanning;
    std::mutex lock;
    scan(Vector(spanning.size()),
         [&](std::size_t begin, const Matrix& block, std::span<double> squares) {
           dense::squared_lengths(block, squares);
           Random random(begin);
           const std::scoped_lock guard(lock);
           for (Index i = 0, row = begin; i < squares.size(); ++i, ++row) {
             const double needed = certain * random.uniform();
             if (squares[i] > needed * needed && std::ranges::count(spanning, row) == 0)
               rows.push_back(row);
           }
         });

    FloatProblem problem = pose(rows);
    const Vector lengths = lengths_of(problem.design);
    for (std::size_t i = spanning.size(); i < rows.size(); ++i) {
      const double weight = std::max(certain / lengths[i], 1.0);
      problem.response[i] *= weight;
      for (std::size_t j = 0; j < spanning.size(); ++j) problem.design(i, j) *= weight;
    }
    return solve(problem, rows, false);
  }

  // The fit of all rows, if only about the given share of them lie between it and the start.
  std::optional<FloatVertex> fit_near(const FloatVertex& start, double share) const {
    constexpr int kRounds = 8;
    std::vector<std::int8_t> sides(total_);
    Vector pull = merge_far_rows(start.coefficients, reach(start.coefficients, share), sides);
    std::optional<FloatVertex> vertex = start;
    release(start.basis, sides, pull);
    for (int round = 0; round < kRounds; ++round) {
      const Rows near = near_rows(vertex->basis, sides);
      FloatProblem problem = pose(near);
      problem.pull = pull;
      vertex = solve(problem, near, true);
      if (!vertex) break;
      const Rows wrong = rows_on_wrong_side(vertex->coefficients, sides);
      if (wrong.empty()) return vertex;
      if (wrong.size() > near.size()) break;
      release(wrong, sides, pull);
    }
    return std::nullopt;
  }

 private:
  FloatProblem pose(const Rows& rows) const {
    FloatProblem problem{whitening_.take(rows), Vector(rows.size()), Vector(whitening_.size()),
                         quantile_};
    for (std::size_t i = 0; i < rows.size(); ++i) problem.response[i] = response_[rows[i]];
    return problem;
  }

  static std::optional<FloatVertex> solve(const FloatProblem& problem, const Rows& rows,
                                          bool starts_at_first_rows) {
    std::optional<FloatVertex> vertex = descend(problem, starts_at_first_rows);
    if (vertex) {
      for (Index& row : vertex->basis) row = rows[row];
    }
    return vertex;
  }

  // How far the coefficients can move before the fit may cross more than that share of the rows.
  double reach(const Vector& coefficients, double share) const {
    const Rows rows = sample_after({}, std::min(total_, std::size_t(300 / share)), total_);
    const Matrix design = whitening_.take(rows);
    Vector distances(rows.size());
    const Vector lengths = lengths_of(design);
    dense::combine(design, coefficients, distances);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double distance = std::abs(response_[rows[i]] - distances[i]) / lengths[i];
      distances[i] = std::isnan(distance) ? 0 : distance;
    }
    return nth_smallest(distances, std::size_t(share * static_cast<double>(rows.size())));
  }

  // Calls visit(first row, whitened rows, their residuals) on blocks of all rows, in parallel.
  template <class Visit>
  void scan(const Vector& coefficients, const Visit& visit) const {
    parallel_for(total_, 128 * kBlockRows, [&](std::size_t begin, std::size_t end) {
      Matrix block(kBlockRows, whitening_.size());
      std::array<double, kBlockRows> residuals{};
      for (; begin < end; begin += kBlockRows) {
        whitening_.load(begin, std::min(begin + kBlockRows, end), block);
        dense::combine(block, coefficients, residuals);
        dispatch([&]<Isa isa> {
          subtract_from_response<isa>(response_, begin, block.rows(), residuals.data());
        });
        visit(begin, block, std::span(residuals).first(block.rows()));
      }
    });
  }

  // Gives each row beyond reach its side, and the others 0. Returns the pull of the former.
  Vector merge_far_rows(const Vector& coefficients, double reach,
                        std::vector<std::int8_t>& sides) const {
    Vector pull(coefficients.size());
    std::mutex lock;
    scan(coefficients, [&](std::size_t begin, const Matrix& block, std::span<double> values) {
      std::array<double, kBlockRows> lengths;
      dense::squared_lengths(block, lengths);
      dispatch([&]<Isa isa> {
        assign_sides<isa>(values.data(), lengths.data(), values.size(), reach, quantile_,
                          &sides[begin]);
      });
      const Vector part = dense::project(block, values);
      const std::scoped_lock guard(lock);
      for (std::size_t j = 0; j < pull.size(); ++j) pull[j] += part[j];
    });
    return pull;
  }

  Rows rows_on_wrong_side(const Vector& coefficients, const std::vector<std::int8_t>& sides) const {
    Rows wrong;
    std::mutex lock;
    scan(coefficients, [&](std::size_t begin, const Matrix&, std::span<double> residuals) {
      const bool any = dispatch([&]<Isa isa> {
        return any_on_wrong_side<isa>(residuals.data(), &sides[begin], residuals.size());
      });
      if (!any) return;
      const std::scoped_lock guard(lock);
      for (std::size_t i = 0; i < residuals.size(); ++i) {
        if (sides[begin + i] * residuals[i] < 0) wrong.push_back(static_cast<Index>(begin + i));
      }
    });
    return wrong;
  }

  // Takes rows back out of the pull.
  void release(const Rows& rows, std::vector<std::int8_t>& sides, Vector& pull) const {
    Vector slopes;
    for (const Index row : rows) {
      const int side = std::exchange(sides[row], 0);
      slopes.push_back(side == 0 ? 0 : quantile_ - (side < 0));
    }
    const Vector part = dense::project(whitening_.take(rows), slopes);
    for (std::size_t j = 0; j < pull.size(); ++j) pull[j] -= part[j];
  }

  // The basis, then the other rows without a side.
  static Rows near_rows(const Rows& basis, std::vector<std::int8_t>& sides) {
    Rows rows = basis;
    for (const Index row : basis) sides[row] = 1;
    const std::string_view bytes(reinterpret_cast<const char*>(sides.data()), sides.size());
    for (auto row = bytes.find('\0'); row != bytes.npos; row = bytes.find('\0', row + 1)) {
      rows.push_back(static_cast<Index>(row));
    }
    for (const Index row : basis) sides[row] = 0;
    return rows;
  }

  std::span<const Column> predictors_;
  Rows pilot_;
  dense::Whitening whitening_;
  Response response_;
  double quantile_;
  std::size_t total_;
};

}  // namespace

std::optional<Rows> propose_basis(std::span<const Column> predictors, Response response,
                                  double quantile, const Rows& spanning) {
  constexpr double kWidestShare = 0.5;
  const std::size_t total = predictors[0].size();
  const auto size = static_cast<double>(spanning.size());
  const auto rows = static_cast<double>(total);
  const double sampled = std::pow(size * rows, 2.0 / 3);
  // The sample's fit is within 3.5 standard errors of the true one at nearly every row.
  double share = 3.5 * std::sqrt(size / sampled);
  const std::size_t count = share < kWidestShare ? static_cast<std::size_t>(sampled) : total;

  // Quantiles beyond these leave all rows on one side, and so share their optima.
  quantile = std::clamp(quantile, 0.5 / rows, 1 - 0.5 / rows);
  Proposer proposer(predictors, sample_after(spanning, std::min(count, count / 8 + 1000), total),
                    response, quantile);

  std::optional<FloatVertex> start;
  if (count < total && proposer.is_even()) start = proposer.fit_sample(count, spanning);
  std::optional<FloatVertex> vertex = start ? proposer.fit_near(*start, share) : std::nullopt;
  // Between clusters the loss is flat, and a good sample's fit can still be far off.
  if (start && !vertex) {
    share *= 3;
    if (share < kWidestShare) vertex = proposer.fit_near(*start, share);
  }
  if (!vertex && count < total) {
    proposer.balance();
    start = proposer.fit_weighted_sample(count, spanning);
    for (; start && !vertex && share < kWidestShare; share *= 3) {
      vertex = proposer.fit_near(*start, share);
    }
  }
  if (!vertex) vertex = proposer.fit_sample(total, spanning);
  return vertex ? std::optional(vertex->basis) : std::nullopt;
}

}  // namespace leadline::lad
