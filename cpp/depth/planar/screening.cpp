#include "depth/planar/screening.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "depth/planar/kernels.hpp"
#include "support/job.hpp"

namespace leadline::planar {
namespace {

// The points surely below and surely above any query, throughout one arc.
class SureCounts {
 public:
  SureCounts(const Screening& screening, double from, double to)
      : from_(from),
        to_(to),
        bins_(std::clamp<std::size_t>(screening.points.size() / 2, 64, 1 << 16)),
        ending_below_(bins_ + 2),
        starting_above_(bins_ + 2) {
    for_each_bins(screening.points, [&](std::size_t i, Index least, Index greatest) {
      const Index weight = screening.weights[i];
      ending_below_[greatest + 1] += weight;
      starting_above_[least] += weight;
    });
    std::inclusive_scan(ending_below_.begin(), ending_below_.end(), ending_below_.begin());
    std::exclusive_scan(starting_above_.rbegin(), starting_above_.rend(), starting_above_.rbegin(),
                        Index{0});
  }

  Index total() const { return ending_below_.back(); }

  // Calls visit(query, below, above).
  template <class Visit>
  void for_each(const FacePoints& queries, Visit visit) const {
    for_each_bins(queries, [&](std::size_t i, Index least, Index greatest) {
      visit(i, ending_below_[least], starting_above_[greatest]);
    });
  }

 private:
  template <class Visit>
  void for_each_bins(const FacePoints& points, Visit visit) const {
    constexpr std::size_t kBlock = 512;
    Label least[kBlock + kPadding];
    Label greatest[kBlock + kPadding];
    for (std::size_t begin = 0; begin < points.size(); begin += kBlock) {
      const PointsView block{&points.a[begin], &points.b[begin],
                             std::min(kBlock, points.size() - begin)};
      dispatch([&]<Isa isa> { bin_heights<isa>(block, from_, to_, bins_, least, greatest); });
      for (std::size_t i = 0; i < block.size; ++i) {
        visit(begin + i, number_of(least[i]), number_of(greatest[i]));
      }
    }
    checkpoint();
  }

  double from_;
  double to_;
  Index bins_;
  std::vector<Index> ending_below_;    // by bin: the weight whose greatest height is in a lower one
  std::vector<Index> starting_above_;  // and whose least height is in a higher one
};

// Each share of the arcs needs its own copy of the results, so there are few shares.
std::size_t arcs_per_share(const Screening& screening, int arcs) {
  const std::size_t work = arcs * (screening.points.size() + screening.queries.size());
  return work < (1 << 18) ? arcs : (arcs - 1) / (4 * available_workers()) + 1;
}

}  // namespace

void Screening::lower_counts(int arcs, std::span<Index> counts) const {
  std::mutex merging;
  parallel_for(arcs, arcs_per_share(*this, arcs), [&](int begin, int end) {
    std::vector<Index> lowest(counts.size(), ~Index{0});
    for (int wall = begin; wall < end; ++wall) {
      const SureCounts sure(*this, tilt_of(wall, arcs), tilt_of(wall, arcs));
      sure.for_each(queries, [&, total = sure.total()](std::size_t i, Index below, Index above) {
        lowest[i] = std::min(lowest[i], total - std::max(below, above));
      });
    }
    const std::lock_guard lock(merging);
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i] = std::min(counts[i], lowest[i]);
  });
}

std::vector<ArcRange> Screening::open_arcs(int arcs, std::span<const Index> counts) const {
  const ArcRange empty{static_cast<std::uint16_t>(arcs), 0};
  const auto widen = [](ArcRange& range, ArcRange other) {
    range = {std::min(range.first, other.first), std::max(range.end, other.end)};
  };
  std::vector<ArcRange> ranges(counts.size(), empty);
  std::mutex merging;
  parallel_for(arcs, arcs_per_share(*this, arcs), [&](int begin, int end) {
    std::vector<ArcRange> open(counts.size(), empty);
    for (int arc = begin; arc < end; ++arc) {
      const ArcRange here{static_cast<std::uint16_t>(arc), static_cast<std::uint16_t>(arc + 1)};
      const SureCounts sure(*this, tilt_of(arc, arcs), tilt_of(arc + 1, arcs));
      sure.for_each(queries, [&](std::size_t i, Index below, Index above) {
        if (std::min(below, above) < counts[i]) widen(open[i], here);
      });
    }
    const std::lock_guard lock(merging);
    for (std::size_t i = 0; i < counts.size(); ++i) widen(ranges[i], open[i]);
  });
  return ranges;
}

}  // namespace leadline::planar
