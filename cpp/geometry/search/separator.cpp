#include "geometry/search/separator.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geometry/search/exact_separator.hpp"

namespace leadline::search {
namespace {

// These steer the search for a certificate; they decide no answer.
constexpr double kNegligible = 1e-11;
constexpr double kLeastPivot = 1e-8;

}  // namespace

Separator::Separator(State& state)
    : state_(state),
      rows_(state.frame.rows()),
      d_(rows_.dimension),
      penalties_(rows_.stride, -HUGE_VALF),
      heights_(rows_.stride),
      direction_(d_),
      duals_(d_ + 1),
      column_(d_ + 1),
      image_(d_ + 1) {
  std::fill_n(penalties_.begin(), rows_.size, 0.0F);
  start_afresh();
}

// With the axes and a point of unequal negative coordinates, so that no value starts at 0.
void Separator::start_afresh() {
  basis_.assign(d_ + 1, kArtificial);
  inverse_.assign((d_ + 1) * (d_ + 1), 0);
  for (std::size_t j = 0; j <= d_; ++j) {
    inverse(j, j) = 1;
    if (j < d_) inverse(j, d_) = 1 / std::sqrt(static_cast<double>(d_ * (d_ + j) + 1));
  }
}

std::vector<Index> Separator::find_circuit(std::span<const Index> preferred) {
  if (iterate(preferred)) return circuit_;
  start_afresh();
  if (iterate({})) return circuit_;
  std::vector<Index> likely = basis_;
  std::erase_if(likely, [&](Index row) { return !is_active(row); });
  return find_circuit_exactly(state_, [&](Index row) { return is_active(row); }, likely);
}

// Whether it has reached a certain answer.
bool Separator::iterate(std::span<const Index> preferred) {
  circuit_.clear();
  for (std::size_t step = 0; step < 50 * d_; ++step) {
    if (++pivots_ % 16 == 0) state_.context.deadline.check();
    const double infeasibility = price();
    if (infeasibility < kNegligible) return certify_circuit();

    Index entering = 0;
    dispatch([&]<Isa isa> {
      state_.record.offer(measure_heights<isa>(rows_, direction_.data(), heights_.data()),
                          direction_);
      entering = find_highest<isa>(heights_.data(), penalties_.data(), rows_.size);
    });
    if (!is_active(entering) || heights_[entering] < -rows_.margin()) return true;
    float highest = 0;
    for (const Index row : preferred) {
      if (heights_[row] > highest) highest = heights_[entering = row];
    }
    if (!enter(entering)) break;
  }
  return false;
}

// Finds the direction that the basis suggests, and returns the value of its artificial columns.
double Separator::price() {
  std::ranges::fill(duals_, 0);
  for (std::size_t i = 0; i <= d_; ++i) {
    if (is_active(basis_[i])) continue;
    for (std::size_t j = 0; j <= d_; ++j) duals_[j] += inverse(i, j);
  }
  double largest = 0;
  for (std::size_t j = 0; j < d_; ++j) largest = std::max(largest, std::abs(duals_[j]));
  for (std::size_t j = 0; j < d_; ++j)
    direction_[j] = largest > 0 ? static_cast<float>(duals_[j] / largest) : 1;
  return std::isfinite(std::reduce(duals_.begin(), duals_.end())) ? duals_[d_] : 0;
}

void Separator::load_column(Index row) {
  const Columns& precise = state_.frame.precise();
  for (std::size_t j = 0; j < d_; ++j) column_[j] = precise.coordinates[j * precise.stride + row];
  column_[d_] = 1;
  for (std::size_t i = 0; i <= d_; ++i) {
    image_[i] = std::transform_reduce(column_.begin(), column_.end(), &inverse(i, 0), 0.0);
  }
}

bool Separator::enter(Index row) {
  load_column(row);
  if (std::transform_reduce(column_.begin(), column_.end(), duals_.begin(), 0.0) < kNegligible) {
    return false;
  }
  std::size_t leaving = 0;
  double least = HUGE_VAL;
  for (std::size_t i = 0; i <= d_; ++i) {
    // The small excess breaks ties in favour of large pivots.
    const double ratio = (std::max(inverse(i, d_), 0.0) + 1e-14) / image_[i];
    if (image_[i] > kLeastPivot && ratio < least) {
      least = ratio;
      leaving = i;
    }
  }
  if (least == HUGE_VAL) return false;
  double* const pivot_row = &inverse(leaving, 0);
  const double scale = 1 / image_[leaving];
  for (std::size_t j = 0; j <= d_; ++j) pivot_row[j] *= scale;
  for (std::size_t i = 0; i <= d_; ++i) {
    if (i == leaving) continue;
    const double factor = image_[i];
    for (std::size_t j = 0; j <= d_; ++j) inverse(i, j) -= factor * pivot_row[j];
  }
  basis_[leaving] = row;
  return true;
}

bool Separator::certify_circuit() {
  for (std::size_t i = 0; i <= d_; ++i) {
    if (is_active(basis_[i]) && inverse(i, d_) > kNegligible) circuit_.push_back(basis_[i]);
  }
  return (circuit_.size() > d_ && surely_surrounds_origin()) || exactly_surrounds_origin();
}

// With X the computed inverse of the true basis B, and e = ‖I - X B‖ < 1/2 in the maximum norm, the
// true coefficients are within 2 e max λ of the computed ones, λ.
bool Separator::surely_surrounds_origin() {
  std::vector<double> residuals(d_ + 1);
  double input_error = 0;
  for (std::size_t k = 0; k <= d_; ++k) {
    load_column(basis_[k]);
    image_[k] -= 1;
    for (std::size_t i = 0; i <= d_; ++i) residuals[i] += std::abs(image_[i]);
    input_error += state_.frame.precise().errors[basis_[k]] + static_cast<double>(d_ + 4) * 0x1p-51;
  }
  double largest = 0;
  for (const double entry : inverse_) largest = std::max(largest, std::abs(entry));
  const double error = std::ranges::max(residuals) + largest * input_error;
  double least = HUGE_VAL;
  double sum = 0;
  for (std::size_t i = 0; i <= d_; ++i) {
    least = std::min(least, inverse(i, d_));
    sum += inverse(i, d_);
  }
  return std::isfinite(std::reduce(residuals.begin(), residuals.end())) && least > 3 * error * sum;
}

bool Separator::exactly_surrounds_origin() {
  IntegerMatrix members;
  for (const Index row : circuit_) members.push_back(state_.frame.unmapped(rows_.names[row]));
  Echelon echelon(members.size());
  for (std::size_t j = 0; j < d_; ++j, state_.context.deadline.check()) {
    IntegerVector equation;
    for (IntegerVector& member : members) equation.push_back(std::move(member[j]));
    echelon.add(equation);
  }
  return std::ranges::any_of(echelon.null_space(), [](const IntegerVector& coefficients) {
    return std::ranges::all_of(coefficients,
                               [](const Integer& value) { return value.sign() >= 0; });
  });
}

}  // namespace leadline::search
