#include "regression/lms/concentration.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "regression/lms/kernels.hpp"
#include "support/job.hpp"
#include "support/random.hpp"
#include "support/sorting.hpp"

namespace leadline::lms {
namespace {

constexpr double kNegligible = 1e-11;

// Centres on a median and divides by a median distance from it, both from a sample.
void standardize(const Numbers& column, double* values) {
  constexpr double kLargest = 1e100;  // so that sums of squares stay finite
  constexpr std::size_t kSampleSize = 255;
  std::vector<Index> sample = identity_order(std::min(column.size(), kSampleSize));
  Random random;
  if (column.size() > kSampleSize) {
    for (Index& row : sample) row = static_cast<Index>(random.below(column.size()));
  }
  const auto middle = sample.begin() + std::ssize(sample) / 2;
  std::ranges::nth_element(sample, middle, {}, [&](Index row) { return column.rounded()[row]; });
  interruptible_for(column.size(),
                    [&](std::size_t row) { values[row] = column.difference(row, *middle); });

  std::vector<double> distances;
  const auto note = [&](double value) {
    if (value != 0 && std::isfinite(value)) distances.push_back(std::abs(value));
  };
  for (const Index row : sample) note(values[row]);
  if (distances.empty()) std::for_each(values, values + column.size(), note);
  const double spread = distances.empty() ? 1 : nth_smallest(distances, distances.size() / 2);
  for (double& value : std::span(values, column.size())) {
    value = std::clamp(value / spread, -kLargest, kLargest);
  }
}

// The h rows of least size, in rising order of row.
std::vector<Index> best_rows(std::span<const double> sizes, Index h) {
  const double limit = nth_smallest(sizes, h - 1);
  auto ties = h - std::ranges::count_if(sizes, [&](double size) { return size < limit; });
  std::vector<Index> rows(h + 1);
  std::size_t count = 0;
  for (Index row = 0; row < sizes.size(); ++row) {
    rows[count] = row;
    count += sizes[row] < limit;
    if (sizes[row] == limit && ties-- > 0) ++count;
  }
  rows.pop_back();
  return rows;
}

std::vector<double> least_squares(const FloatDesign& design, std::span<const Index> rows) {
  const std::size_t width = design.coefficients() + 1;
  std::vector<double> products(width * width);
  std::vector<double> values(width);
  interruptible_for(rows.size(), [&](std::size_t k) {
    design.read_row(rows[k], values.data());
    for (std::size_t i = 0; i + 1 < width; ++i) {
      const double factor = values[i];
      for (std::size_t j = 0; j < width; ++j) products[i * width + j] += factor * values[j];
    }
  });
  Equations normal(design.coefficients());
  for (std::size_t i = 0; i + 1 < width; ++i) {
    std::copy_n(&products[i * width], width, normal.next());
    normal.accept();
  }
  normal.solve(values);
  return values;
}

// The exchange method (Stiefel 1959), which is the dual simplex method on: minimise w, subject to
// side * (y - x . fit) <= w for each row and side. The unknowns are the fit, then w.
class Exchange {
 public:
  // Starts from the fit through q independent rows, the first of which touches both edges.
  Exchange(const FloatDesign& design, std::span<const Index> independent)
      : design_(design),
        width_(design.coefficients() + 1),
        inverse_(width_ * width_),
        contacts_(width_),
        bounds_(width_),
        unknowns_(width_),
        constraint_(width_),
        shares_(width_) {
    for (std::size_t i = 0; i < width_; ++i) inverse_[i * width_ + i] = 1;
    std::vector<Index> vacant = identity_order(width_);
    for (std::size_t i = 0; i < width_; ++i) {
      const Contact contact =
          i + 1 < width_ ? Contact{independent[i], 1} : Contact{independent[0], -1};
      const double bound = express(contact);
      const auto place =
          std::ranges::max_element(vacant, {}, [&](Index k) { return std::abs(shares_[k]); });
      replace(*place, contact, bound);
      vacant.erase(place);
    }
  }

  std::span<const double> fit() const { return std::span(unknowns_).first(width_ - 1); }
  const std::vector<Contact>& contacts() const { return contacts_; }
  bool is_outside(double size) const { return size > unknowns_.back() * (1 + 1e-9) + 1e-13; }

  // Takes in the farthest of the rows until none is outside, or rounding stalls the method.
  void cover(std::span<const Index> rows) {
    const FloatDesign some(design_, rows);
    std::vector<double> sizes;
    for (std::size_t step = 0; step < 30 * width_; ++step) {
      checkpoint();
      some.absolute_residuals(fit(), sizes);
      const auto farthest = std::ranges::max_element(sizes);
      if (!is_outside(*farthest) || !take_in(rows[farthest - sizes.begin()])) return;
    }
  }

 private:
  // Writes a constraint as a combination of the current ones, and returns its right-hand side.
  double express(Contact contact) {
    design_.read_row(contact.row, constraint_.data());
    for (double& value : constraint_) value *= contact.side;
    const double bound = std::exchange(constraint_.back(), 1);
    for (std::size_t k = 0; k < width_; ++k) {
      shares_[k] = std::inner_product(constraint_.begin(), constraint_.end(), column(k), 0.0);
    }
    return bound;
  }

  bool take_in(Index row) {
    design_.read_row(row, constraint_.data());
    const double fitted = std::inner_product(fit().begin(), fit().end(), constraint_.begin(), 0.0);
    const Contact contact{row, constraint_.back() > fitted ? 1 : -1};
    const double bound = express(contact);
    // The last entry of each column is that contact's multiplier, which must not turn negative.
    // A little is added so that, of several that are 0, the largest share makes the pivot.
    std::size_t leaving = width_;
    double least = HUGE_VAL;
    for (std::size_t k = 0; k < width_; ++k) {
      const double ratio = (std::max(column(k)[width_ - 1], 0.0) + kNegligible) / shares_[k];
      if (shares_[k] > kNegligible && ratio < least) {
        least = ratio;
        leaving = k;
      }
    }
    if (leaving < width_) replace(leaving, contact, bound);
    return leaving < width_;
  }

  void replace(std::size_t leaving, Contact contact, double bound) {
    contacts_[leaving] = contact;
    bounds_[leaving] = bound;
    for (double& value : std::span(column(leaving), width_)) value /= shares_[leaving];
    std::ranges::fill(unknowns_, 0);
    for (std::size_t k = 0; k < width_; ++k) {
      for (std::size_t j = 0; j < width_; ++j) {
        if (k != leaving) column(k)[j] -= shares_[k] * column(leaving)[j];
        unknowns_[j] += bounds_[k] * column(k)[j];
      }
    }
  }

  double* column(std::size_t k) { return &inverse_[k * width_]; }

  const FloatDesign& design_;
  std::size_t width_;
  std::vector<double> inverse_;  // of the contacts' constraints, by columns
  std::vector<Contact> contacts_;
  std::vector<double> bounds_;
  std::vector<double> unknowns_;
  std::vector<double> constraint_;
  std::vector<double> shares_;
};

// From the given rows if they span the predictors, and else also from the nearest of the others.
std::vector<Index> spanning_rows(const FloatDesign& design, std::span<const Index> rows,
                                 std::span<const double> sizes) {
  Equations equations(design.coefficients());
  std::vector<Index> chosen;
  const auto choose_from = [&](std::span<const Index> order) {
    for (std::size_t i = 0; i < order.size() && !equations.is_complete(); ++i) {
      design.read_row(order[i], equations.next());
      if (equations.accept()) chosen.push_back(order[i]);
    }
    return equations.is_complete();
  };
  return choose_from(rows) || choose_from(nearest_first(sizes)) ? chosen : std::vector<Index>();
}

// The minimax fit of the h rows of least size. It updates the sizes. Few rows can reach an edge, so
// the exchange sees those that start near one, and any others that then fall outside.
Trial minimax_step(const FloatDesign& design, Index h, std::vector<double>& sizes) {
  const std::vector<Index> rows = best_rows(sizes, h);
  std::vector<double> inner(h);
  std::ranges::transform(rows, inner.begin(), [&](Index row) { return sizes[row]; });
  const std::size_t few = std::min<std::size_t>(h, 40 * design.coefficients());
  const double near_edge = nth_smallest(inner, h - few);
  std::vector<Index> watched;
  for (const Index row : rows) {
    if (sizes[row] >= near_edge) watched.push_back(row);
  }

  std::vector<Index> order = watched;
  order.insert(order.end(), rows.begin(), rows.end());
  const std::vector<Index> independent = spanning_rows(design, order, sizes);
  if (independent.empty()) return {};
  watched.insert(watched.end(), independent.begin(), independent.end());
  Exchange exchange(design, independent);
  for (std::size_t round = 0, covered = 0; round < 4 && covered < watched.size(); ++round) {
    exchange.cover(watched);
    covered = watched.size();
    design.absolute_residuals(exchange.fit(), sizes);
    for (const Index row : rows) {
      if (exchange.is_outside(sizes[row])) watched.push_back(row);
    }
  }
  return {{exchange.fit().begin(), exchange.fit().end()},
          nth_smallest(sizes, h - 1),
          exchange.contacts()};
}

}  // namespace

FloatDesign::FloatDesign(std::size_t size, std::size_t coefficients)
    : size_(size),
      length_(padded(size)),
      coefficients_(coefficients),
      columns_((coefficients + 1) * length_) {}

FloatDesign::FloatDesign(const Table& table) : FloatDesign(table[0].size(), table.size()) {
  std::fill_n(columns_.begin(), size_, 1);
  for (std::size_t j = 0; j < table.size(); ++j) {
    standardize(table[j].values, &columns_[(j + 1) * length_]);
  }
}

FloatDesign::FloatDesign(const FloatDesign& whole, std::span<const Index> rows)
    : FloatDesign(rows.size(), whole.coefficients_) {
  for (std::size_t j = 0; j <= coefficients_; ++j) {
    for (std::size_t i = 0; i < size_; ++i) {
      columns_[j * length_ + i] = whole.columns_[j * whole.length_ + rows[i]];
    }
  }
}

void FloatDesign::absolute_residuals(std::span<const double> fit,
                                     std::vector<double>& sizes) const {
  sizes.resize(length_);
  dispatch([&]<Isa isa> {
    lms::absolute_residuals<isa>(columns_.data(), length_, fit.data(), coefficients_, sizes.data());
  });
  sizes.resize(size_);
}

bool Equations::accept() {
  const std::span<double> row(next(), unknowns_ + 1);
  const auto largest = [&] {
    return std::ranges::max_element(row.first(unknowns_), {}, [](double v) { return std::abs(v); });
  };
  const double size = std::abs(*largest());
  for (std::size_t k = 0; k < pivots_.size(); ++k) {
    const double factor = row[pivots_[k]];
    const double* const earlier = &rows_[k * row.size()];
    for (std::size_t j = 0; j < row.size(); ++j) row[j] -= factor * earlier[j];
  }
  const auto place = largest();
  const double pivot = *place;
  if (!(std::abs(pivot) > kNegligible * size)) return false;
  for (double& value : row) value /= pivot;
  pivots_.push_back(place - row.begin());
  return true;
}

void Equations::solve(std::vector<double>& solution) const {
  solution.assign(unknowns_, 0);
  for (std::size_t k = pivots_.size(); k-- > 0;) {
    const double* const row = &rows_[k * (unknowns_ + 1)];
    solution[pivots_[k]] =
        row[unknowns_] - std::inner_product(solution.begin(), solution.end(), row, 0.0);
  }
}

Trial concentrate_squares(const FloatDesign& design, Index h, std::vector<double> fit, int steps) {
  Trial best{fit, HUGE_VAL, {}};
  std::vector<double> sizes;
  while (true) {
    checkpoint();
    design.absolute_residuals(fit, sizes);
    const double objective = nth_smallest(sizes, h - 1);
    if (!(objective < best.objective)) return best;
    best = {fit, objective, {}};
    if (steps-- == 0) return best;
    fit = least_squares(design, best_rows(sizes, h));
  }
}

Trial concentrate_minimax(const FloatDesign& design, Index h, std::vector<double> sizes) {
  constexpr int kMostSteps = 30;
  Trial best;
  for (int step = 0; step < kMostSteps; ++step) {
    Trial next = minimax_step(design, h, sizes);
    if (!(next.objective < best.objective * (1 - kNegligible))) break;
    best = std::move(next);
  }
  return best;
}

}  // namespace leadline::lms
