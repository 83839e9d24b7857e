#include "regression/row_form.hpp"

#include <algorithm>
#include <cmath>

#include "support/job.hpp"

namespace leadline {

RowForm::RowForm(const IntegerVector& weights, std::span<const Column> table) {
  for (const Integer& weight : weights) exponent_ = std::min(exponent_, -weight.bit_width());
  add_weight(weights[0]);
  for (std::size_t j = 0; j < table.size(); ++j) {
    if (weights[j + 1].sign() == 0) continue;
    add_weight(weights[j + 1]);
    terms_.push_back(&table[j].values);
  }
  if (weights.size() > table.size() + 1) add_weight(weights.back());

  // A tail is a sum of 3 t numbers below 2^-53 size, for t terms. Wide values come rounded.
  const auto terms = static_cast<double>(weights_.size());
  relative_error_ =
      std::ranges::any_of(terms_, &Numbers::is_wide) ? 0x1p-52 : 0x1p-100 * terms * terms;
}

void RowForm::add_weight(const Integer& weight) {
  const Dyadic exact = weight.sign() == 0 ? Dyadic{} : Dyadic{weight, exponent_};
  weights_.push_back(exact);
  tails_.push_back(nearest_double(exact - Dyadic::of(weights_.rounded().back())));
}

bool RowForm::is_whole(std::size_t row) const {
  return std::ranges::all_of(terms_, [row](const Numbers* values) {
    const double value = values->rounded()[row];
    return !values->is_wide() && value == std::floor(value);
  });
}

void RowForm::estimates(std::size_t begin, std::span<double> out,
                        std::span<const double> supplied) const {
  // The value at a row of whole numbers is a multiple of this.
  const double quantum = supplied.empty() ? std::ldexp(1.0, exponent_) : 0;
  const std::span<const double> heads = weights_.rounded();
  detail::CompensatedSums sums;
  for (std::size_t done = 0; done < out.size(); done += detail::CompensatedSums::kCount) {
    checkpoint();
    const std::size_t count = std::min(out.size() - done, detail::CompensatedSums::kCount);
    std::fill_n(sums.heads, count, heads[0]);
    std::fill_n(sums.tails, count, tails_[0]);
    std::fill_n(sums.sizes, count, std::abs(heads[0]) + detail::kLeastWeight);
    for (std::size_t k = 1; k < heads.size(); ++k) {
      const double* const values =
          k <= terms_.size() ? &terms_[k - 1]->rounded()[begin + done] : &supplied[done];
      dispatch(
          [&]<Isa isa> { detail::add_products<isa>(sums, heads[k], tails_[k], values, count); });
    }
    for (std::size_t i = 0, k = done; i < count; ++i, ++k) {
      const Bounded sum{sums.heads[i] + sums.tails[i], relative_error_ * sums.sizes[i]};
      if (sum.is_within(kEstimateAccuracy / 2)) [[likely]] {
        out[k] = sum.value;
      } else if (2 * (std::abs(sum.value) + sum.error) < quantum && is_whole(begin + k)) {
        out[k] = 0;
      } else {
        out[k] = estimate(at(begin + k, supplied.empty() ? 0 : supplied[k]));
      }
    }
  }
}

}  // namespace leadline
