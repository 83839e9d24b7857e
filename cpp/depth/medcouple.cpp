#include "depth/medcouple.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

#include "exact/fraction.hpp"
#include "geometry/sites.hpp"
#include "support/job.hpp"
#include "support/random.hpp"
#include "support/sorting.hpp"

namespace leadline {
namespace {

// A value above the median and one below it, with twice their distances from it, rounded.
struct Couple {
  Index upper;
  Index lower;
  double rise;
  double fall;
};

// How many cells at the start of each row of the matrix lie under it.
struct Staircase {
  std::vector<Index> steps;
  Count cells = 0;
};

// Row i is the i-th value above the median and column j the j-th least value, so that scores rise
// along both.
class ScoreMatrix {
  // Stands first because its return type is deduced.
  auto twice_offset(Index i) const {
    return [this, i](auto as) {
      const auto value = as(values_[i]);
      return (value - as(values_[(values_.size() - 1) / 2])) +
             (value - as(values_[values_.size() / 2]));
    };
  }

 public:
  explicit ScoreMatrix(const Numbers& values) : values_(values), distances_(values.size()) {
    interruptible_for(values.size(), [&](std::size_t i) {
      const double offset = estimate(twice_offset(static_cast<Index>(i)), 0x1p-49);
      distances_[i] = std::abs(offset);
      columns_ += offset < 0;
      rows_ += offset > 0;
    });
  }

  Count rows() const { return rows_; }
  Count columns() const { return columns_; }

  // The cells of negative score.
  Count count_negative() const {
    return staircase([&](const Couple& cell) {
             return sign_of([&](auto as) {
                      return twice_offset(cell.upper)(as) + twice_offset(cell.lower)(as);
                    }) < 0;
           })
        .cells;
  }

  Couple select(Count rank) const {
    Staircase low{std::vector<Index>(rows_, 0), 0};
    Staircase high{std::vector<Index>(rows_, columns_), rows() * columns()};
    const Count sample_size = std::clamp<Count>(values_.size() / 4, 32, 1 << 16);
    Random random;
    while (high.cells - low.cells > 3 * sample_size) {
      std::vector<Couple> sample = cells_between(low, high, sample_size, random);
      const auto size = static_cast<double>(sample.size());
      const double expected = size * static_cast<double>(rank - low.cells) /
                              static_cast<double>(high.cells - low.cells);
      for (const double margin : {-std::sqrt(size), std::sqrt(size)}) {
        const Couple pivot =
            nth(sample, static_cast<Count>(std::clamp(expected + margin, 0.0, size - 1)));
        // Starts with the staircase that probably rules the pivot out.
        bool with_ties = margin < 0;
        for (int tries = 0;; with_ties = !with_ties) {
          Staircase under = staircase_at(pivot, with_ties);
          const bool is_low = under.cells <= rank;
          if (is_low == with_ties) {
            Staircase& wall = is_low ? low : high;
            if (is_low == (under.cells > wall.cells)) wall = std::move(under);
            break;
          }
          if (++tries == 2) return pivot;
        }
      }
    }
    std::vector<Couple> rest = cells_between(low, high, high.cells - low.cells, random);
    return nth(rest, rank - low.cells);
  }

  // The cell of the given rank, from that of the rank before.
  Couple successor(const Couple& previous, Count rank) const {
    const Staircase under = staircase_at(previous, true);
    if (under.cells > rank) return previous;
    std::optional<Couple> least;
    for (Index i = 0; i < rows_; ++i) {
      if (under.steps[i] == columns_) continue;
      const Couple next = cell(i, under.steps[i]);
      if (!least || compare(next, *least) < 0) least = next;
    }
    return least.value_or(previous);
  }

  template <class As>
  auto score(const Couple& cell, As as) const {
    const auto rise = twice_offset(cell.upper)(as);
    const auto fall = -twice_offset(cell.lower)(as);
    return Fraction<decltype(as(0))>{rise - fall, rise + fall};
  }

 private:
  Couple cell(Index row, Index column) const {
    const auto upper = static_cast<Index>(values_.size() - rows_ + row);
    return {upper, column, distances_[upper], distances_[column]};
  }

  int compare(const Couple& a, const Couple& b) const {
    const double left = a.rise * b.fall;
    const double right = b.rise * a.fall;
    if (std::abs(left - right) > 0x1p-47 * (left + right) + Bounded::kUnderflow) [[likely]]
      return 1 - 2 * int{left < right};
    return compare_exactly(a.upper, a.lower, b.upper, b.lower);
  }

  [[gnu::noinline]] int compare_exactly(Index upper, Index lower, Index other_upper,
                                        Index other_lower) const {
    if (values_.difference(upper, other_upper) == 0 &&
        values_.difference(lower, other_lower) == 0) {
      return 0;
    }
    return sign_of([&](auto as) {
      return twice_offset(other_upper)(as) * twice_offset(lower)(as) -
             twice_offset(upper)(as) * twice_offset(other_lower)(as);
    });
  }

  Couple nth(std::vector<Couple>& cells, Count rank) const {
    std::ranges::nth_element(cells, cells.begin() + static_cast<std::ptrdiff_t>(rank),
                             [&](const Couple& a, const Couple& b) { return compare(a, b) < 0; });
    return cells[rank];
  }

  template <class IsUnder>
  Staircase staircase(const IsUnder& is_under) const {
    checkpoint();
    Staircase found{std::vector<Index>(rows_, 0), 0};
    // Each comparison waits for the one before, so several stretches of rows are walked at once.
    struct Walk {
      Index row;
      Index end;
      Index step;
    };
    std::array<Walk, 4> walks{};
    for (Count i = 0; i < walks.size(); ++i) {
      const auto row = static_cast<Index>(i * rows_ / walks.size());
      const auto end = static_cast<Index>((i + 1) * rows_ / walks.size());
      const auto all = std::views::iota(Index{0}, row < end ? columns_ : 0);
      const auto step =
          std::ranges::partition_point(all, [&](Index j) { return is_under(cell(row, j)); });
      walks[i] = {row, end, static_cast<Index>(step - all.begin())};
    }
    for (bool is_moving = true; std::exchange(is_moving, false);) {
      for (auto& [row, end, step] : walks) {
        if (row == end || step == 0) continue;
        const bool stays = is_under(cell(row, step - 1));
        step -= !stays;
        found.steps[row] = step;
        row += stays;
        is_moving = true;
      }
    }
    for (const Index step : found.steps) found.cells += step;
    return found;
  }

  Staircase staircase_at(const Couple& pivot, bool with_ties) const {
    return staircase([&](const Couple& cell) { return compare(cell, pivot) < int{with_ties}; });
  }

  // One random cell from each of about `wanted` equal stretches: all cells, if that is their
  // number.
  std::vector<Couple> cells_between(const Staircase& low, const Staircase& high, Count wanted,
                                    Random& random) const {
    const Count stretch = (high.cells - low.cells) / wanted;
    std::vector<Couple> cells;
    cells.reserve(wanted);
    Count passed = 0;
    Count next = random.below(stretch);
    for (Index row = 0; row < rows_; ++row) {
      const Count end = passed + (high.steps[row] - low.steps[row]);
      for (; next < end; next = cells.size() * stretch + random.below(stretch)) {
        cells.push_back(cell(row, static_cast<Index>(low.steps[row] + (next - passed))));
      }
      passed = end;
    }
    return cells;
  }

  const Numbers& values_;
  std::vector<double> distances_;
  Index rows_ = 0;
  Index columns_ = 0;
};

// A cell of the matrix, or else -1, 0 or 1 for a pair that has a value equal to the median.
struct Score {
  std::optional<Couple> cell;
  double constant = 0;
};

}  // namespace

Numbers sorted(const Numbers& values) {
  if (values.is_wide()) return values.take(lexicographic_order({&values}));
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  std::vector<std::uint64_t> keys(values.size());
  std::ranges::transform(values.rounded(), keys.begin(), [](double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    return bits ^ (-(bits >> 63) | kSign);
  });
  radix_sort(keys);
  std::vector<double> result(keys.size());
  std::ranges::transform(keys, result.begin(), [](std::uint64_t key) {
    return std::bit_cast<double>(key ^ (-(~key >> 63) | kSign));
  });
  return Numbers(std::move(result));
}

double medcouple_of_sorted(const Numbers& values) {
  const ScoreMatrix matrix(values);
  const Count ties = values.size() - matrix.rows() - matrix.columns();
  const Count all = (matrix.rows() + ties) * (matrix.columns() + ties);
  const Count minus_ones = ties * matrix.columns() + pairs_among(ties);
  const Count negative = ties > 0 ? matrix.count_negative() : 0;

  // In order: the minus ones, the negative cells, a zero for each tie, the other cells, the ones.
  const auto score_at = [&](Count rank, const std::optional<Couple>& previous) -> Score {
    if (rank < minus_ones) return {{}, -1};
    rank -= minus_ones;
    if (rank >= negative) {
      if (rank < negative + ties) return {{}, 0};
      rank -= ties;
    }
    if (rank >= matrix.rows() * matrix.columns()) return {{}, 1};
    return {previous ? matrix.successor(*previous, rank) : matrix.select(rank)};
  };
  const Score lower = score_at((all - 1) / 2, {});
  const Score upper = all % 2 == 1 ? lower : score_at(all / 2, lower.cell);
  return nearest_to([&](auto as) {
    const auto value = [&](const Score& score) {
      return score.cell ? matrix.score(*score.cell, as) : lift({score.constant}, as);
    };
    return (value(lower) + value(upper)) * lift({0.5}, as);
  });
}

}  // namespace leadline
