#include "geometry/search/circuits.hpp"

#include <algorithm>
#include <optional>

#include "geometry/search/separator.hpp"

namespace leadline::search {
namespace {

class CircuitSearch {
 public:
  CircuitSearch(State& state, double most_pivots)
      : record_(state.record),
        rows_(state.frame.rows()),
        separator_(state),
        most_pivots_(most_pivots),
        is_outside_(rows_.size),
        unspent_(rows_.weights, rows_.weights + rows_.size) {
    std::vector<float> heights(rows_.stride);
    dispatch([&]<Isa isa> { measure_heights<isa>(rows_, record_.rough().data(), heights.data()); });
    for (Index row = 0; row < rows_.size; ++row) {
      if (heights[row] >= -rows_.margin()) scarce_.push_back(row);
    }
    std::ranges::sort(scarce_, {}, [&](Index row) { return heights[row]; });
  }

  struct Packing {
    Index weight = 0;             // in any halfspace of this branch
    std::vector<Index> branches;  // the open rows of the circuit with fewest
  };

  // Stops once the goal is reached. `inside` is the weight that this branch has put inside.
  Packing pack(Index inside) {
    Packing packing{inside, {}};
    std::vector<Index> waiting;
    for (const Index row : scarce_) {
      if (separator_.is_active(row) && !is_outside_[row]) waiting.push_back(row);
    }
    std::vector<Index> touched = waiting;
    for (const Index row : waiting) separator_.set_active(row, false);

    while (packing.weight < record_.goal()) {
      std::vector<Index> open = separator_.find_circuit(outside_);
      if (!open.empty()) {
        std::erase_if(open, [&](Index row) { return is_outside_[row]; });
        touched.insert(touched.end(), open.begin(), open.end());
        packing.weight = open.empty() ? record_.goal() : packing.weight + spend(open);
        if (packing.branches.empty() || open.size() < packing.branches.size())
          packing.branches = open;
        if (outside_.empty() && inside == 0) record_.prove(packing.weight);
      } else if (!waiting.empty()) {
        separator_.set_active(waiting.back(), true);
        waiting.pop_back();
      } else {
        break;
      }
    }
    for (const Index row : touched) {
      unspent_[row] = rows_.weights[row];
      separator_.set_active(row, true);
    }
    return packing;
  }

  bool explore(Index inside) {
    if (inside >= record_.goal()) return true;
    if (static_cast<double>(separator_.pivots()) > most_pivots_) return false;
    const Packing packing = pack(inside);
    if (packing.weight >= record_.goal()) return true;

    Progress progress(static_cast<double>(packing.branches.size()));
    for (const Index row : packing.branches) {
      separator_.set_active(row, false);
      if (!explore(inside + rows_.weights[row])) return false;
      separator_.set_active(row, true);
      is_outside_[row] = true;
      outside_.push_back(row);
      progress.advance();
    }
    for (const Index row : packing.branches) is_outside_[row] = false;
    outside_.resize(outside_.size() - packing.branches.size());
    return true;
  }

 private:
  // Takes from each row of a circuit as much weight as the lightest has left.
  Index spend(const std::vector<Index>& circuit) {
    Index amount = ~Index{0};
    for (const Index row : circuit) amount = std::min(amount, unspent_[row]);
    for (const Index row : circuit) separator_.set_active(row, (unspent_[row] -= amount) > 0);
    return amount;
  }

  Record& record_;
  const Rows& rows_;
  Separator separator_;
  double most_pivots_;
  std::vector<Index> outside_;
  std::vector<bool> is_outside_;
  std::vector<Index> unspent_;
  // The rows in the best halfspace. Each circuit needs one, so they are handed out one at a time.
  std::vector<Index> scarce_;
};

}  // namespace

void pack_circuits(State& state) { CircuitSearch(state, 0).pack(0); }

bool search_circuits(State& state, double most_pivots) {
  return CircuitSearch(state, most_pivots).explore(0);
}

}  // namespace leadline::search
