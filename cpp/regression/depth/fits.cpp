#include "regression/depth/fits.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <utility>

#include "regression/depth/catline.hpp"
#include "regression/depth/deep_lines.hpp"
#include "regression/depth/flat_search.hpp"
#include "regression/depth/line_depth.hpp"
#include "support/job.hpp"

namespace leadline {
namespace {

// All in seconds on a model machine.
constexpr double kDay = 86'400;
constexpr double kSampleDepth = 0.02;  // for one depth in a climb
constexpr double kQuickSearch = 0.5;
constexpr double kFullSearch = 10;

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string shape_of(std::size_t predictors, std::size_t responses) {
  return counted(predictors, "predictor") + " and " + counted(responses, "response");
}

void refuse_days(const Table& table, std::size_t predictors, double depths) {
  const std::size_t rows = table[0].size();
  const std::size_t responses = table.size() - predictors;
  if (depths * seconds_for_depth(rows, predictors, responses) < kDay) return;
  throw std::invalid_argument("exact depths on " + counted(rows, "row") + " with " +
                              shape_of(predictors, responses) +
                              " could take days; pass fewer columns, or a sample of the rows");
}

Objective depth_objective(const FlatDepth& depth) {
  return [&depth](const Flat& flat, Index floor) { return depth.lightest(flat, floor); };
}

DualLines lines_of(const Observations& rows, std::size_t response) {
  return {rows.design().column(1), rows.response(response)};
}

// Climbs on ever larger samples, and keeps the start if that is deeper on all rows.
CountedFlat climb_on_samples(const Observations& rows, const Objective& on_all, const Flat& start,
                             Index goal) {
  constexpr std::size_t kGrowth = 4;
  const std::size_t coefficients = rows.design().width() * rows.responses();
  const auto is_quick = [&](std::size_t size) {
    return seconds_for_depth(size, rows.predictors(), rows.responses()) < kSampleDepth;
  };
  CountedFlat best{start, on_all(start, 0).count};
  if (best.count >= goal) return best;
  std::vector<std::size_t> sizes;
  for (std::size_t size = rows.size(); size > 0; size /= kGrowth) {
    const bool is_last = size < 8 * kGrowth * coefficients;
    if (is_quick(size) || is_last) sizes.insert(sizes.begin(), size);
    if (is_last) break;
  }
  Flat flat = start;
  for (const std::size_t size : sizes) {
    const Observations sample = rows.sample(size);
    const FlatDepth depth(sample);
    const Objective objective = depth_objective(depth);
    if (size > sizes.front() && objective(start, 0).count > objective(flat, 0).count) flat = start;
    flat = settle_on_rows(sample, objective, climb(sample, objective, flat, size)).flat;
  }
  const Index count = on_all(flat, best.count).count;
  return count > best.count ? CountedFlat{flat, count} : best;
}

BoundedFlat deepest_flat(const Observations& rows, DeepestMethod method) {
  const auto size = static_cast<Index>(rows.size());
  const std::size_t responses = rows.responses();
  if (rows.predictors() == 1 && responses == 1) {
    const DualLines lines = lines_of(rows, 0);
    const auto [through, count] = deepest_line(lines);
    return {{{line_through(lines, through)}, count}, count};
  }

  // A flat is no deeper than its shadow on one response, and the deepest shadows make a good start.
  Flat start;
  Index bound = size;
  if (responses == 1) {
    start.push_back(
        {rows.response(0).exact(size / 2), std::vector<Rational>(rows.predictors()), {}});
  } else {
    for (std::size_t j = 0; j < responses; ++j) {
      const auto inner = method == DeepestMethod::search ? method : DeepestMethod::automatic;
      const BoundedFlat shadow = deepest_flat(rows.with_responses({&j, 1}), inner);
      start.push_back(shadow.flat[0]);
      bound = std::min(bound, shadow.bound);
    }
  }

  const FlatDepth depth(rows);
  const Objective objective = depth_objective(depth);
  BoundedFlat best{climb_on_samples(rows, objective, start, bound), bound};
  const bool is_full =
      method != DeepestMethod::search && size <= exact_limit(rows.predictors(), responses);
  if (is_full && responses == 1) {
    best = search_flats(rows, objective, best);
  } else if (is_full || seconds_for_depth(size, rows.predictors(), responses) < kSampleDepth) {
    best = search_flats(rows, objective, best, is_full ? kFullSearch : kQuickSearch);
  }
  if (responses == 1 && rows.support(best.flat).size() <= rows.predictors()) {
    best = {settle_on_rows(rows, objective, best), best.bound};
  }
  return best;
}

struct SpaceCatline : CountedFlat {
  bool is_balanced;
};

SpaceCatline catline_in_space(const Observations& rows) {
  const auto size = static_cast<Index>(rows.size());
  const auto responses = static_cast<Index>(rows.responses());
  Flat start;
  bool is_balanced = true;
  for (std::size_t j = 0; j < responses; ++j) {
    const DualLines lines = lines_of(rows, j);
    const Catline shadow = catline(lines);
    start.push_back(line_through(lines, shadow.through));
    is_balanced = shadow.is_balanced;
  }
  const FlatDepth depth(rows);
  if (responses == 1) return {{start, depth.lightest(start).count}, is_balanced};

  const auto reach = [&](const Objective& objective, const Flat& from, Index goal, double budget) {
    CountedFlat climbed = climb(rows, objective, from, goal);
    if (climbed.count >= goal) return climbed;
    const BoundedFlat settled{settle_on_rows(rows, objective, climbed), goal};
    return CountedFlat(search_flats(rows, objective, settled, budget));
  };
  const Index share = catline_share(size, responses);
  const Index central = (share + responses) / (responses + 1);
  const Objective balance = [&](const Flat& line, Index) {
    return lightest_end(rows, line, share);
  };
  // With tied x, all centre transversals may be parallel to the responses.
  const bool is_promised =
      rows.design().column(1).difference(share - central, size - share + central - 1) < 0;
  const CountedFlat line = reach(balance, start, central, (is_promised ? 10 : 1) * kQuickSearch);
  if (line.count >= central) return {{line.flat, depth.lightest(line.flat).count}, true};

  const Index promised = (size + 2 * responses) / (2 * responses + 1);
  const CountedFlat other = reach(depth_objective(depth), line.flat, promised, kFullSearch);
  return {other, balance(other.flat, 0).count >= central};
}

// A response that is an affine function of earlier columns follows them, and changes no depth. So
// the others are fitted alone, where they have room to move.
template <class Fit>
DepthFit fit_free_responses(const Table& table, std::size_t predictors, const Fit& fit) {
  const Observations rows(table, predictors);
  const AffineHull hull = affine_hull(table);
  std::vector<std::size_t> free;
  for (const std::size_t column : hull.columns) {
    if (column >= predictors) free.push_back(column - predictors);
  }
  if (hull.dimension() - free.size() < predictors) {
    throw std::invalid_argument("the predictors determine no single fit");
  }
  const auto size = static_cast<Index>(rows.size());
  DepthFit result = free.empty() ? DepthFit{{}, size, size, true} : fit(rows.with_responses(free));

  Flat flat;
  auto fitted = result.flat.begin();
  auto equation = hull.equations.begin();
  for (std::size_t j = 0; j < rows.responses(); ++j) {
    if (std::ranges::binary_search(free, j)) {
      flat.push_back(*fitted++);
      continue;
    }
    const IntegerVector& weights = *equation++;
    const auto share = [&](std::size_t k) {
      return Rational(-weights[k], weights[1 + predictors + j]);
    };
    LinearFit tied{share(0), {}, {}};
    for (std::size_t k = 0; k < predictors; ++k) tied.slopes.push_back(share(1 + k));
    for (std::size_t earlier = 0; earlier < j; ++earlier) {
      const Rational weight = share(1 + predictors + earlier);
      tied.intercept += weight * flat[earlier].intercept;
      for (std::size_t k = 0; k < predictors; ++k) {
        tied.slopes[k] += weight * flat[earlier].slopes[k];
      }
    }
    flat.push_back(std::move(tied));
  }

  std::vector<Index> support = rows.support(flat);
  for (Index& row : support) row = rows.row_of(row);
  std::ranges::sort(support);
  for (std::size_t j = 0; j < flat.size(); ++j) {
    flat[j] = to_user_units({flat[j].intercept, flat[j].slopes, support},
                            scales_of(table, predictors, j));
  }
  result.flat = std::move(flat);
  return result;
}

DualLines lines_of(const Table& table) {
  DualLines lines(table[0].values, table[1].values);
  if (lines.points().x().difference(0, lines.size() - 1) == 0) {
    throw std::invalid_argument("all x are equal, so no line fits");
  }
  return lines;
}

}  // namespace

std::vector<Index> regression_counts(const Table& table, std::size_t predictors,
                                     const std::vector<RawColumn>& coefficients) {
  const std::size_t responses = table.size() - predictors;
  std::vector<Table> scales;
  Queries values;
  for (std::size_t j = 0; j < responses; ++j) {
    scales.push_back(scales_of(table, predictors, j));
    const Scale reading{.grid = {.is_typed = scales[j].back().scale.grid.is_typed}};
    for (std::size_t k = 0; k <= predictors; ++k) {
      values.push_back(read_queries(coefficients.at(values.size()), reading));
    }
  }
  const auto flat_at = [&](std::size_t i) {
    Flat flat;
    auto column = values.begin();
    for (const Table& scale : scales) {
      LinearFit fit{(column++)->exact(i), {}, {}};
      while (fit.slopes.size() < predictors) fit.slopes.push_back((column++)->exact(i));
      flat.push_back(to_stored_units(std::move(fit), scale));
    }
    return flat;
  };

  std::vector<Index> counts(values[0].size());
  const auto count_all = [&](double seconds_each, const auto& count) {
    Progress progress(static_cast<double>(counts.size()));
    const auto grain = static_cast<std::size_t>(1 + 1e-3 / (1e-5 + seconds_each));
    parallel_for(counts.size(), grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) counts[i] = count(flat_at(i));
      progress.advance(static_cast<double>(end - begin));
    });
  };
  if (predictors == 1 && responses == 1) {
    const LineDepth depth(DualLines(table[0].values, table[1].values).points());
    count_all(1e-9 * static_cast<double>(table[0].size()),
              [&](const Flat& line) { return depth.count(line[0]); });
  } else {
    refuse_days(table, predictors, 1);
    const Observations rows(table, predictors);
    const FlatDepth depth(rows);
    count_all(seconds_for_depth(rows.size(), predictors, responses),
              [&](const Flat& flat) { return depth.lightest(flat).count; });
  }
  return counts;
}

DepthFit catline(const Table& table) {
  const auto size = static_cast<Index>(table.at(0).size());
  if (table.size() == 2) {
    const DualLines lines = lines_of(table);
    const auto [through, is_balanced] = catline(lines);
    const LinearFit line = line_through(lines, through);
    return {{to_user_units(line, table)}, LineDepth(lines.points()).count(line), size, is_balanced};
  }
  refuse_days(table, 1, 2);
  return fit_free_responses(table, 1, [&](const Observations& rows) {
    SpaceCatline line = catline_in_space(rows);
    return DepthFit{std::move(line.flat), line.count, size, line.is_balanced};
  });
}

std::size_t exact_limit(std::size_t predictors, std::size_t responses) {
  constexpr std::array<std::size_t, 7> kHyperplanes{kMaxRows, kMaxRows, 10'000, 200, 40, 20, 15};
  const std::size_t coefficients = (predictors + 1) * responses;
  if (responses == 1 && predictors < kHyperplanes.size()) return kHyperplanes[predictors];
  if (coefficients <= 4) return 30;
  return coefficients <= 6 ? 8 : predictors + 2;
}

DepthFit deepest_fit(const Table& table, std::size_t predictors, DeepestMethod method) {
  if (table.size() == 2) {
    const DualLines lines = lines_of(table);
    const auto [through, count] = deepest_line(lines);
    return {{to_user_units(line_through(lines, through), table)}, count, count, false};
  }
  const std::size_t responses = table.size() - predictors;
  const std::size_t limit = exact_limit(predictors, responses);
  if (method == DeepestMethod::exact && table[0].size() > limit) {
    throw std::invalid_argument("with " + shape_of(predictors, responses) +
                                ", method='exact' takes at most " + counted(limit, "row") +
                                "; method='search' takes more");
  }
  refuse_days(table, predictors, 30);
  return fit_free_responses(table, predictors, [&](const Observations& rows) {
    BoundedFlat best = deepest_flat(rows, method);
    return DepthFit{std::move(best.flat), best.count, best.bound, false};
  });
}

}  // namespace leadline
