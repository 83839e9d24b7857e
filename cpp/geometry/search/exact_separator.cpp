#include "geometry/search/exact_separator.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "geometry/search/witness.hpp"

namespace leadline::search {
namespace {

// Starts with the identity as its basis, all artificial.
class Basis {
 public:
  explicit Basis(std::size_t dimension)
      : d_(dimension), rows_(d_ + 1), inverse_(d_ + 1, IntegerVector(d_ + 1)) {
    for (std::size_t i = 0; i <= d_; ++i) inverse_[i][i] = 1;
  }

  // The direction that it suggests, or none once the artificial columns are all at 0.
  std::optional<Direction> direction() const {
    IntegerVector duals(d_ + 1);
    for (std::size_t i = 0; i <= d_; ++i) {
      for (std::size_t j = 0; j <= d_ && !rows_[i]; ++j) duals[j] += inverse_[i][j];
    }
    if (duals.back().sign() == 0) return std::nullopt;
    duals.pop_back();
    return duals;
  }

  std::vector<Index> support() const {
    std::vector<Index> rows;
    for (std::size_t i = 0; i <= d_; ++i) {
      if (inverse_[i][d_].sign() > 0) rows.push_back(*rows_[i]);
    }
    return rows;
  }

  // Requires a vector that is not outside the halfspace of the direction.
  void enter(Index row, Direction column) {
    Integer length;
    for (const Integer& value : column) length += abs(value);
    column.push_back(std::move(length));
    IntegerVector image;
    for (const IntegerVector& line : inverse_) image.push_back(dot(line, column));

    const std::size_t leaving = choose_leaving(image);
    for (std::size_t i = 0; i <= d_; ++i) {
      for (std::size_t j = 0; j <= d_ && i != leaving; ++j) {
        inverse_[i][j] =
            (inverse_[i][j] * image[leaving] - image[i] * inverse_[leaving][j]) / determinant_;
      }
    }
    determinant_ = image[leaving];
    rows_[leaving] = row;
  }

 private:
  std::size_t choose_leaving(const IntegerVector& image) const {
    const auto comes_before = [&](std::size_t a, std::size_t b) {
      for (std::size_t j = d_ + 1; j-- > 0;) {
        const auto order = inverse_[a][j] * image[b] <=> inverse_[b][j] * image[a];
        if (std::is_neq(order)) return std::is_lt(order);
      }
      return false;
    };
    std::optional<std::size_t> first;
    for (std::size_t i = 0; i <= d_; ++i) {
      if (image[i].sign() > 0 && (!first || comes_before(i, *first))) first = i;
    }
    return *first;
  }

  std::size_t d_;
  std::vector<std::optional<Index>> rows_;
  IntegerMatrix inverse_;  // times the determinant; its last column is λ
  Integer determinant_ = 1;
};

// The active rows that may not be outside, the highest first.
std::vector<Index> suspects(const Rows& rows, const Direction& direction,
                            const std::function<bool(Index)>& is_active) {
  const std::vector<float> heights = heights_along(rows, direction);
  std::vector<Index> found;
  for (Index row = 0; row < rows.size; ++row) {
    if (heights[row] < -rows.margin() || !is_active(row)) continue;
    found.push_back(row);
    if (heights[row] > heights[found.front()]) std::swap(found.front(), found.back());
  }
  return found;
}

}  // namespace

std::vector<Index> find_circuit_exactly(State& state, const std::function<bool(Index)>& is_active,
                                        std::span<const Index> likely) {
  const Rows& rows = state.frame.rows();
  Basis basis(rows.dimension);
  while (const auto direction = basis.direction()) {
    const auto try_to_enter = [&](Index row) {
      state.context.deadline.check();
      Direction vector = state.frame.exact(rows.names[row]);
      if (dot(*direction, vector).sign() < 0) return false;
      basis.enter(row, std::move(vector));
      return true;
    };
    if (std::ranges::any_of(likely, try_to_enter) ||
        std::ranges::any_of(suspects(rows, *direction, is_active), try_to_enter)) {
      continue;
    }
    Halfspace found = halfspace_near(state.frame, *direction);
    state.record.offer(found.weight, std::move(found.direction));
    return {};
  }
  return basis.support();
}

}  // namespace leadline::search
