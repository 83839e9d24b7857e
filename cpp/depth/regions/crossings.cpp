#include "depth/regions/crossings.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include <vector>

#include "support/job.hpp"
#include "support/sorting.hpp"

namespace leadline::regions {
namespace {

constexpr int kMantissaBits = 52;

bool sinks(Moment moment) { return (moment & 1) != 0; }

// The lowest count seen so far that falls short. Of equal ones it keeps the most central, so that
// arcs are split evenly.
class Lowest {
 public:
  Lowest(std::int64_t needed, Moment middle) : count_(needed - 1), middle_(middle) {}

  void offer(std::int64_t count, Moment moment) {
    if (count > count_) return;
    if (count == count_ && moment_ && distance(moment) > distance(*moment_)) return;
    count_ = count;
    moment_ = moment;
  }

  std::optional<Moment> moment() const { return moment_; }

 private:
  Moment distance(Moment moment) const {
    return std::max(moment, middle_) - std::min(moment, middle_);
  }

  std::int64_t count_;
  Moment middle_;
  std::optional<Moment> moment_;
};

// Equal ranges of moments, over eight octaves on each side of the middle. The outer two are open.
class Buckets {
 public:
  Buckets(std::size_t moments, Moment middle)
      : bits_(std::clamp(static_cast<int>(std::bit_width(moments)) - 2, 0, 12)),
        shift_(kMantissaBits + 4 - bits_),
        first_(static_cast<std::int64_t>(middle >> shift_) - (size() / 2)) {}

  std::int64_t size() const { return std::int64_t{1} << bits_; }

  std::int64_t of(Moment moment) const {
    return std::clamp<std::int64_t>(static_cast<std::int64_t>(moment >> shift_) - first_, 0,
                                    size() - 1);
  }

  Moment end_of(std::int64_t bucket) const {
    return (static_cast<Moment>(first_ + bucket + 1) << shift_) - 1;
  }

 private:
  int bits_;
  int shift_;
  std::int64_t first_;
};

// A moment after which too few rows are left. Sorts only the buckets that might hide one.
std::optional<Moment> find_low_moment(std::span<const Moment> moments, std::int64_t count,
                                      std::int64_t needed, Moment middle, bool has_true_ties) {
  const Buckets buckets(moments.size(), middle);
  struct Tally {
    Index passing[2];  // rising, sinking
    Index at_start;
    bool is_open;
  };
  std::vector<Tally> tallies(buckets.size());
  for (const Moment moment : moments) ++tallies[buckets.of(moment)].passing[moment & 1];

  Lowest lowest(needed, middle);
  for (std::int64_t bucket = 0; bucket < buckets.size(); ++bucket) {
    Tally& tally = tallies[bucket];
    tally.at_start = count;
    count -= tally.passing[0];
    tally.is_open = count < needed;
    count += tally.passing[1];
    lowest.offer(count, buckets.end_of(bucket));
  }
  if (lowest.moment()) return lowest.moment();

  std::vector<Moment> open;
  for (const Moment moment : moments) {
    if (tallies[buckets.of(moment)].is_open) open.push_back(moment);
  }
  radix_sort(open);
  std::int64_t current = -1;
  for (std::size_t i = 0; i < open.size(); ++i) {
    const Moment moment = open[i];
    const std::int64_t bucket = buckets.of(moment);
    if (std::exchange(current, bucket) != bucket) count = tallies[bucket].at_start;
    count += sinks(moment) ? 1 : -1;
    const bool is_amid_tie =
        has_true_ties && i + 1 < open.size() && open[i + 1] >> 1 == moment >> 1;
    if (!is_amid_tie) lowest.offer(count, moment);
  }
  return lowest.moment();
}

// The last to rise up to the given moment, and the first to sink after it.
std::pair<Index, Index> neighbours_of(std::span<const Moment> moments, Moment low) {
  // Differences wrap, so a moment on the wrong side is further than any on the right side.
  Moment gaps[2] = {~Moment{0}, ~Moment{0}};
  Index nearest[2] = {};
  for (Index i = 0; i < moments.size(); ++i) {
    const Moment kind = moments[i] & 1;
    const Moment gap = ((low - moments[i]) ^ -kind);
    if (gap < gaps[kind]) {
      gaps[kind] = gap;
      nearest[kind] = i;
    }
  }
  return {nearest[0], nearest[1]};
}

}  // namespace

// The geometric mean of the ratios in a sample, with the bits of a double for its logarithm.
double balance(std::span<const double> first, std::span<const double> second) {
  const auto logarithm = [](double value) {
    return static_cast<double>(std::bit_cast<std::int64_t>(std::abs(value)));
  };
  double sum = 0;
  double terms = 0;
  for (std::size_t i = 0; i < first.size();
       i += 1 + first.size() / (first.size() < 4096 ? 64 : 512)) {
    if (first[i] == 0 || second[i] == 0) continue;
    sum += logarithm(first[i]) - logarithm(second[i]);
    ++terms;
  }
  return terms == 0 ? 1 : std::exp2(std::clamp(sum / terms * 0x1p-52, -500.0, 500.0));
}

std::optional<std::pair<Index, Index>> find_shortfall(const Buffer<double>& starts,
                                                      const Buffer<double>& ends,
                                                      PointHeights point, Index needed,
                                                      BufferPool& pool) {
  const std::size_t size = starts.size();
  const Buffer<Moment> moments(size, &pool);
  const Buffer<Index> positions(size, &pool);
  const Passes found = dispatch([&]<Isa isa> {
    return list_passes<isa>(starts.data(), ends.data(), size, point, moments.data(),
                            positions.data());
  });
  if (found.under_throughout >= needed) return std::nullopt;
  checkpoint();

  const std::span<const Moment> passes(moments.data(), found.size);
  const auto middle = std::bit_cast<Moment>(balance(starts, ends));
  const auto low =
      find_low_moment(passes, found.under_at_start, needed, middle, point.denominator != 0);
  if (!low) return std::nullopt;
  const auto [rising, sinking] = neighbours_of(passes, *low);
  return {{positions[rising], positions[sinking]}};
}

}  // namespace leadline::regions
