#include "depth/outlyingness.hpp"

#include <algorithm>
#include <cmath>

#include "depth/projection/line.hpp"
#include "depth/projection/plane.hpp"
#include "depth/projection/sampling.hpp"
#include "exact/linear_algebra.hpp"
#include "support/job.hpp"

namespace leadline {
namespace {

// Past this, finding the rows' flat exactly costs more than all the rest. Sampling can do without.
constexpr std::size_t kMaxExactColumns = 32;

// A table of two columns must span the plane. No queries stand for its rows.
std::vector<double> in_full_space(const Table& table, const Queries* queries,
                                  const OutlyingnessOptions& options) {
  if (table.size() == 1) {
    const Numbers& values = table[0].values;
    return projection::on_line(values, queries ? queries->front() : Ratios(values),
                               options.is_adjusted);
  }
  if (table.size() == 2 && !options.is_adjusted) return projection::in_plane(table, queries);
  return projection::by_sampling(table, queries, options);
}

// The flat that the constant columns alone define.
AffineHull flat_of_constants(const Table& table) {
  AffineHull flat;
  for (std::size_t j = 0; j < table.size(); ++j) {
    if (affine_hull(std::span(table).subspan(j, 1)).dimension() == 1) {
      flat.columns.push_back(j);
      continue;
    }
    const Rational value = table[j].values.exact(0);
    IntegerVector& equation = flat.equations.emplace_back(table.size() + 1);
    equation[0] = -value.numerator();
    equation[j + 1] = value.denominator();
  }
  return flat;
}

bool lies_in(const AffineHull& hull, const Queries& queries, std::size_t query) {
  std::vector<Rational> point{1};
  for (const Ratios& column : queries) point.push_back(column.exact(query));
  const IntegerVector whole = to_integers(point);
  return std::ranges::all_of(
      hull.equations, [&](const IntegerVector& equation) { return dot(equation, whole) == 0; });
}

std::vector<double> in_any_flat(const Table& table, const Queries* queries,
                                const OutlyingnessOptions& options) {
  if (table.size() == 1) return in_full_space(table, queries, options);
  const AffineHull hull =
      table.size() > kMaxExactColumns ? flat_of_constants(table) : affine_hull(table);
  if (hull.equations.empty()) return in_full_space(table, queries, options);

  Table flat;
  Queries flat_queries;
  for (const std::size_t column : hull.columns) {
    flat.push_back(table[column]);
    if (queries) flat_queries.push_back((*queries)[column]);
  }
  std::vector<double> values(queries ? queries->front().size() : table[0].size());
  if (!flat.empty()) values = in_any_flat(flat, queries ? &flat_queries : nullptr, options);
  if (!queries) return values;
  parallel_for(values.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (!lies_in(hull, *queries, i)) values[i] = HUGE_VAL;
    }
  });
  return values;
}

}  // namespace

std::vector<double> outlyingness(const Table& table, const Queries& queries,
                                 const OutlyingnessOptions& options) {
  return in_any_flat(table, &queries, options);
}

std::vector<double> outlyingness(const Table& table, const OutlyingnessOptions& options) {
  return in_any_flat(table, nullptr, options);
}

}  // namespace leadline
