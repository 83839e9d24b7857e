#include "regression/slope_selection.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "exact/ordering.hpp"

namespace leadline {
namespace {

// A wanted crossing: its rank in the slab that holds it, and where to put it.
struct Wish {
  Count rank;
  Pair* answer;
};

struct Search {
  Slab slab;
  std::vector<Wish> wishes;  // by rising rank
  std::vector<Pair> sample;
};

class Selector {
 public:
  explicit Selector(const DualLines& lines)
      : lines_(lines),
        list_limit_(3 * lines.size()),
        sample_size_(lines.size() / 4 + 16),
        thin_sample_(3 * std::sqrt(static_cast<double>(sample_size_))) {}

  void run(Search whole) {
    Progress progress(static_cast<double>(whole.wishes.size()) * bits_left(whole.slab));
    keep(std::move(whole));
    while (!open_.empty()) {
      const double before = work_left();
      Search search = std::move(open_.back());
      open_.pop_back();
      if (search.slab.crossings() <= list_limit_) {
        finish(search);
      } else {
        cut(std::move(search));
      }
      progress.advance(before - work_left());
    }
  }

 private:
  std::span<Pair> select(std::span<Pair> crossings, std::size_t rank) const {
    return select_exactly(crossings, rank, [&points = lines_.points()](Pair pair, Pair pivot) {
      return points.slope_difference(pair, pivot);
    });
  }

  void finish(const Search& search) const {
    std::vector<Pair> crossings = search.slab.list();
    Count settled = 0;
    for (const Wish& wish : search.wishes) {
      if (wish.rank >= settled) {
        const auto equal = select(std::span(crossings).subspan(settled), wish.rank - settled);
        settled = equal.data() + equal.size() - crossings.data();
      }
      *wish.answer = crossings[wish.rank];
    }
  }

  // The rank in the sample at which to cut. When the wishes are near one side, the cut goes
  // safely past them, so that the small part holds them; otherwise it goes right at them.
  std::size_t aim(const Search& search) const {
    const auto size = static_cast<double>(search.sample.size());
    const auto in_sample = [&](const Wish& wish) {
      return size * static_cast<double>(wish.rank) / static_cast<double>(search.slab.crossings());
    };
    const auto safely_past = [](double distance) {
      return distance + 2.5 * std::sqrt(distance) + 1;
    };
    const double from_left = in_sample(search.wishes.back());
    const double from_right = size - in_sample(search.wishes.front());
    double target = in_sample(search.wishes[search.wishes.size() / 2]);
    if (std::min(from_left, from_right) < size / 4) {
      target = from_left < from_right ? safely_past(from_left) : size - 1 - safely_past(from_right);
    }
    return static_cast<std::size_t>(std::clamp(target, 0.0, size - 1));
  }

  void cut(Search search) {
    std::vector<Pair>& sample = search.sample;
    if (static_cast<double>(sample.size()) < thin_sample_) {
      sample = search.slab.sample(sample_size_, random_);
    }
    const std::span<Pair> on_wall = select(sample, aim(search));
    const Pair pivot = on_wall.front();
    auto [lower, upper] = search.slab.split(lines_.wall_at(pivot));

    const Count upper_start = search.slab.crossings() - upper.crossings();
    Search left{std::move(lower), {}, {sample.data(), on_wall.data()}};
    Search right{std::move(upper), {}, {&on_wall.back() + 1, &sample.back() + 1}};
    for (const Wish& wish : search.wishes) {
      if (wish.rank < left.slab.crossings()) {
        left.wishes.push_back(wish);
      } else if (wish.rank >= upper_start) {
        right.wishes.push_back({wish.rank - upper_start, wish.answer});
      } else {
        *wish.answer = pivot;
      }
    }
    keep(std::move(right));
    keep(std::move(left));
  }

  void keep(Search search) {
    if (!search.wishes.empty()) open_.push_back(std::move(search));
  }

  double bits_left(const Slab& slab) const {
    return std::log2(2 + static_cast<double>(slab.crossings()) / static_cast<double>(list_limit_));
  }

  double work_left() const {
    double work = 0;
    for (const Search& search : open_) {
      work += static_cast<double>(search.wishes.size()) * bits_left(search.slab);
    }
    return work;
  }

  const DualLines& lines_;
  Count list_limit_;
  std::size_t sample_size_;
  double thin_sample_;
  Random random_;
  std::vector<Search> open_;
};

}  // namespace

std::vector<Pair> select_crossings(const DualLines& lines, const Slab& slab,
                                   std::span<const Count> ranks) {
  std::vector<Pair> answers(ranks.size());
  std::vector<Wish> wishes;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (ranks[i] >= slab.crossings()) throw std::invalid_argument("no crossing has this rank");
    wishes.push_back({ranks[i], &answers[i]});
  }
  std::ranges::sort(wishes, {}, &Wish::rank);
  Selector(lines).run({slab, std::move(wishes), {}});
  return answers;
}

}  // namespace leadline
