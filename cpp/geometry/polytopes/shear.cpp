#include "geometry/polytopes/shear.hpp"

#include <cmath>

#include "support/job.hpp"

namespace leadline::polytopes {
namespace {

constexpr double kThin = 0x1p-10;

// Gram-Schmidt on rounded columns.
class Columns {
 public:
  Columns(const Table& table, const std::vector<double>& weights)
      : weights_(weights), values_(1, std::vector(weights.size(), 1.0)) {
    for (const Column& column : table) {
      values_.emplace_back(column.values.rounded().begin(), column.values.rounded().end());
    }
  }

  std::vector<double>& operator[](std::size_t j) { return values_[j]; }

  double product(std::size_t a, std::size_t b) const {
    double sum = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      sum += weights_[i] * values_[a][i] * values_[b][i];
    }
    return sum;
  }

  double factor(std::size_t to, std::size_t from) const {
    const double ratio = product(to, from) / product(from, from);
    return std::isfinite(ratio) ? ratio : 0;
  }

  void reduce(std::size_t to, std::size_t from) {
    const double times = factor(to, from);
    for (std::size_t i = 0; i < weights_.size(); ++i) values_[to][i] -= times * values_[from][i];
  }

 private:
  const std::vector<double>& weights_;
  std::vector<std::vector<double>> values_;
};

bool is_thin(const Table& table, const std::vector<double>& weights) {
  Columns columns(table, weights);
  for (std::size_t to = 1; to <= table.size(); ++to) {
    checkpoint();
    columns.reduce(to, 0);
    const double before = columns.product(to, to);
    if (!std::isnormal(before)) return false;
    for (std::size_t from = 1; from < to; ++from) columns.reduce(to, from);
    if (columns.product(to, to) < kThin * kThin * before) return true;
  }
  return false;
}

}  // namespace

std::vector<Shear> straighten(Table& table, const std::vector<double>& weights) {
  if (!is_thin(table, weights)) return {};
  const std::size_t size = weights.size();
  Columns columns(table, weights);
  std::vector<std::vector<Dyadic>> exact(table.size() + 1, std::vector(size, Dyadic::of(1)));
  std::vector<Shear> shears;
  for (std::size_t to = 1; to <= table.size(); ++to) {
    for (std::size_t i = 0; i < size; ++i) exact[to][i] = AsDyadic{}(table[to - 1].values[i]);
    // Twice, since what the first round leaves may be mostly its own rounding.
    for (std::size_t step = 0; step < 2 * to; ++step) {
      const Shear shear{to, step % to, columns.factor(to, step % to)};
      const Dyadic factor = Dyadic::of(shear.factor);
      for (std::size_t i = 0; i < size; ++i) {
        checkpoint();
        exact[to][i] = exact[to][i] - factor * exact[shear.from][i];
        columns[to][i] = nearest_double(exact[to][i]);
        if (!std::isfinite(columns[to][i])) return {};
      }
      shears.push_back(shear);
    }
  }
  for (std::size_t j = 0; j < table.size(); ++j) table[j].values = Numbers(std::move(exact[j + 1]));
  return shears;
}

}  // namespace leadline::polytopes
