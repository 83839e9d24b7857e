#include "geometry/forms.hpp"

#include <algorithm>
#include <utility>

#include "support/job.hpp"

namespace leadline {

Ray::Ray(const IntegerVector& direction) {
  int width = 0;
  for (const Integer& value : direction) width = std::max(width, value.bit_width());
  exact_.reserve(direction.size());
  filter_.reserve(direction.size());
  for (const Integer& value : direction) {
    exact_.push_back({value, -width});
    filter_.emplace_back(Bounded::rounded(nearest_double(exact_.back())), Bounded::kRoundoff,
                         direction.size());
  }
}

Ray Ray::operator-() const {
  Ray opposite = *this;
  for (Dyadic& value : opposite.exact_) value = -value;
  for (FilterWeight& weight : opposite.filter_) weight.value = -weight.value;
  return opposite;
}

Agreement agreement(std::span<const SignBits> first, std::span<const SignBits> second) {
  return dispatch([&]<Isa isa> {
    return detail::count_agreement<isa>(first.data(), second.data(), first.size());
  });
}

Forms::Forms(std::vector<Numbers> columns) : columns_(std::move(columns)) {
  for (const Numbers& values : columns_) rounded_.push_back(values.rounded().data());
}

IntegerVector Forms::whole_row(std::size_t row) const {
  std::vector<Scalar> values;
  for (const Numbers& column : columns_) values.push_back(column[row]);
  return to_integers(values);
}

int Forms::sign(std::size_t row, const Ray& ray) const {
  return sign_of([&](auto as) { return value(row, ray, as); });
}

double Forms::rough_value(std::size_t row, const Ray& ray) const {
  return value(row, ray, [](Scalar x) { return x.rounded; });
}

Ray Forms::root(std::size_t row, const Ray& start, const Ray& step) const {
  Dyadic at_start = value(row, start, AsDyadic{});
  Dyadic at_step = value(row, step, AsDyadic{});
  if (at_step.mantissa.sign() < 0) {
    at_start = -at_start;
    at_step = -at_step;
  }
  std::vector<Dyadic> sum;
  sum.reserve(width());
  for (std::size_t j = 0; j < width(); ++j) {
    sum.push_back(at_step * start.exact()[j] - at_start * step.exact()[j]);
  }
  return Ray(primitive(to_integers(sum)));
}

Signs Forms::all_open() const {
  Signs signs((size() + kRowsInWord - 1) / kRowsInWord, {~RowBits{0}, ~RowBits{0}});
  const RowBits last = first_bits((size() - 1) % kRowsInWord + 1);
  signs.back() = {last, last};
  return signs;
}

Signs Forms::signs(const Ray& ray) const {
  Signs signs = all_open();
  const Ray* const only = &ray;
  settle({&only, 1}, signs);
  return signs;
}

void Forms::settle(std::span<const Ray* const> rays, std::span<SignBits> signs) const {
  for (std::size_t word = 0; word < signs.size(); ++word) {
    if (word % 256 == 255) checkpoint();
    const RowBits open = signs[word].open();
    if (open == 0) continue;
    const std::size_t first = word * kRowsInWord;
    const RowBlock rows{rounded_.data(), width(), first, std::min(kRowsInWord, size() - first)};
    SignBits found{signs[word].positive & ~open, signs[word].negative & ~open};
    for (const Ray* const ray : rays) {
      add_signs(found, rows, open, ray->filter(), [&](int bit) { return sign(first + bit, *ray); });
    }
    signs[word] = found;
  }
}

}  // namespace leadline
