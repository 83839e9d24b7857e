#include "depth/local/screening.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>

#include "support/job.hpp"

namespace leadline::local {
namespace {

using Values = std::vector<double>;

double dot(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Linear forms under which a sample of the offsets is about round, and of typical length 1: a few
// steps of Tyler's iteration. Any independent forms would give true bounds; these give tight ones.
std::vector<Values> rounding_forms(const Vectors& offsets) {
  const std::size_t dimension = offsets.dimension;
  const std::size_t size = std::min(offsets.size(), 32 * dimension);
  std::vector<Values> forms(dimension, Values(dimension));
  std::vector<Values> sample(dimension, Values(size));
  for (std::size_t j = 0; j < dimension; ++j) {
    forms[j][j] = 1;
    for (std::size_t i = 0; i < size; ++i) {
      sample[j][i] = offsets.rounded[j * offsets.size() + (2 * i + 1) * offsets.size() / size / 2];
    }
  }
  const auto add = [&](std::size_t to, double factor, std::size_t from) {
    for (auto* matrix : {&forms, &sample}) {
      Values& sum = (*matrix)[to];
      for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * (*matrix)[from][i];
    }
  };
  const auto scale = [&](std::size_t j, double factor) {
    for (auto* matrix : {&forms, &sample}) {
      for (double& value : (*matrix)[j]) value *= factor;
    }
  };
  Values squares(size);
  for (int round = 0; round < 4; ++round) {
    std::ranges::fill(squares, 0x1p-500);
    for (const Values& column : sample) {
      for (std::size_t i = 0; i < size; ++i) squares[i] += column[i] * column[i];
    }
    for (std::size_t j = 0; j < dimension; ++j) {
      const auto product = [&](std::size_t k) {
        double sum = 0;
        for (std::size_t i = 0; i < size; ++i) sum += sample[j][i] * sample[k][i] / squares[i];
        return sum;
      };
      for (std::size_t k = 0; k < j; ++k) add(j, -product(k), k);
      if (const double norm = product(j); norm > 0) scale(j, 1 / std::sqrt(norm));
    }
  }
  Values lengths(size);
  for (const Values& column : sample) {
    for (std::size_t i = 0; i < size; ++i) lengths[i] = std::max(lengths[i], std::abs(column[i]));
  }
  std::ranges::nth_element(lengths, lengths.begin() + size / 2);
  for (std::size_t j = 0; j < dimension; ++j) scale(j, 1 / lengths[size / 2]);
  return forms;
}

// The offsets under those forms. A site's error bounds that of any sum of its coordinates with
// factors in [-1, 1].
struct Rounded {
  std::vector<Values> coordinates;
  Values errors;

  static std::optional<Rounded> of(const Vectors& offsets) {
    const std::size_t size = offsets.size();
    const double accuracy = 4 * Vectors::kAccuracy * static_cast<double>(offsets.dimension);
    Rounded rounded{{}, Values(size, 0x1p-500)};
    for (const Values& form : rounding_forms(offsets)) {
      const bool is_independent = form[rounded.coordinates.size()] > 0;  // they are triangular
      if (!is_independent || !(dot(form, form) < 0x1p1000)) return std::nullopt;
      Values& sums = rounded.coordinates.emplace_back(size);
      for (std::size_t j = 0; j < form.size(); ++j) {
        for (std::size_t i = 0; i < size; ++i) {
          const double term = form[j] * offsets.rounded[j * size + i];
          sums[i] += term;
          rounded.errors[i] += accuracy * std::abs(term);
        }
      }
    }
    const auto is_tame = [](double error) { return error < 0x1p400; };
    if (!std::ranges::all_of(rounded.errors, is_tame)) return std::nullopt;
    return rounded;
  }
};

// Numbers heights so that a higher one never has a lower bin. Those in [least, greatest] get
// neither the first bin nor the last.
class Bins {
 public:
  Bins(double least, double greatest, std::size_t wanted)
      : shift_(std::bit_width(static_cast<std::uint64_t>(key(greatest) - key(least)) / wanted)),
        origin_((key(least) >> shift_) - 1),
        last_((key(greatest) >> shift_) - origin_ + 1) {}

  std::size_t size() const { return last_ + 1; }
  Index operator()(double height) const {
    return std::clamp<std::int64_t>((key(height) >> shift_) - origin_, 0, last_);
  }

 private:
  // Linear in small heights and logarithmic in large ones.
  static std::int64_t key(double height) { return std::bit_cast<std::int64_t>(height + 1); }

  int shift_;
  std::int64_t origin_;
  std::int64_t last_;
};

// Turns the weight in each bin into that in it and above.
void accumulate_down(std::vector<Index>& weights) {
  std::inclusive_scan(weights.rbegin(), weights.rend(), weights.rbegin());
}

// Each of the sites nearest to the centre lends its own direction, which is about its best.
void screen_in_space(const Rounded& rounded, std::span<const Index> weights, CountBounds& bounds) {
  const std::size_t size = weights.size();
  Values lengths(size);
  for (const Values& column : rounded.coordinates) {
    for (std::size_t i = 0; i < size; ++i) lengths[i] += column[i] * column[i];
  }
  std::vector<Index> nearest = identity_order(size);
  std::ranges::sort(nearest, {}, [&](Index site) { return lengths[site]; });
  nearest.resize(std::min<std::size_t>(size, 8 * std::size_t{bounds.largest_size()} + 64));

  const Bins bins(0, 7, 4 * size);
  Values heights(size);
  std::vector<Index> as_high;
  for (const Index site : nearest) {
    if (lengths[site] < 0x1p-500) continue;
    checkpoint();
    std::ranges::fill(heights, 0);
    for (const Values& column : rounded.coordinates) {
      const double factor = column[site] / std::sqrt(lengths[site]);
      for (std::size_t i = 0; i < size; ++i) heights[i] += factor * column[i];
    }
    as_high.assign(bins.size(), 0);
    for (std::size_t i = 0; i < size; ++i) {
      as_high[bins(std::abs(heights[i]) + rounded.errors[i])] += weights[i];
    }
    accumulate_down(as_high);
    for (std::size_t i = 0; i < size; ++i) {
      if (bounds.lower[i] == bounds.upper[i]) continue;
      const double least = std::max(std::abs(heights[i]) - rounded.errors[i], 0.0);
      bounds.upper[i] = std::min(bounds.upper[i], as_high[bins(least)]);
    }
  }
}

class PlanarScreen {
 public:
  PlanarScreen(const Rounded& rounded, std::span<const Index> weights, CountBounds& bounds)
      : rounded_(rounded), weights_(weights), bounds_(bounds) {}

  void run(int rounds) {
    std::vector<Index> open = bounds_.open_sites();
    const std::vector<Index> all = identity_order(weights_.size());
    next_.sites = all;
    next_.sites.insert(next_.sites.end(), open.begin(), open.end());
    const Range rivals{0, all.size()};
    const Range queries{all.size(), next_.sites.size()};
    for (const int face : {0, 1}) {
      for (const double from : {-1.0, -0.5, 0.0, 0.5}) {
        next_.arcs.push_back({face, from, from + 0.5, 0, rivals, queries});
      }
    }
    // Past this much work, the exact counts are cheaper.
    auto budget = static_cast<std::int64_t>(kWorkPerSite * weights_.size());
    for (int round = 0; round < rounds && !open.empty(); ++round) {
      // Many sizes, or rows too near a line for floats.
      if (round >= 3 && 4 * open.size() > 3 * weights_.size() + 256) return;
      std::swap(current_, next_);
      next_.arcs.clear();
      next_.sites.clear();
      for (const Arc& arc : current_.arcs) budget -= static_cast<std::int64_t>(arc.work());
      if (budget < 0) return;

      constexpr Index kClosed = 0;
      least_.assign(weights_.size(), kClosed);
      for (const Index site : open) least_[site] = bounds_.upper[site];
      for (const Arc& arc : current_.arcs) examine(arc);
      for (const Index site : open) {
        bounds_.lower[site] =
            std::max(bounds_.lower[site], std::min(least_[site], bounds_.upper[site]));
      }
      open = bounds_.open_sites();
    }
  }

 private:
  static constexpr std::size_t kWorkPerSite = 256;

  struct Range {
    std::size_t begin;
    std::size_t end;
  };

  // In face f the height at tilt t is |coordinate f + t * the other|.
  struct Arc {
    int face;
    double from;
    double to;
    Index higher;   // the weight of the dropped sites that are higher than all queries throughout
    Range rivals;   // the sites that may pass a query, and the queries themselves
    Range queries;  // the sites whose count may be least here

    std::size_t work() const { return rivals.end - rivals.begin + 16; }
  };

  struct Round {
    std::vector<Arc> arcs;
    std::vector<Index> sites;

    std::span<const Index> operator[](Range range) const {
      return {sites.data() + range.begin, range.end - range.begin};
    }
  };

  // Bounds on a site's height throughout an arc, and at its middle.
  struct Heights {
    double least;
    double greatest;
    double middle_least;
    double middle_greatest;
  };

  struct Query {
    Index site;
    Heights heights;
  };

  struct BinRange {
    Index least;
    Index greatest;
  };

  auto heights_in(const Arc& arc) const {
    return [a = rounded_.coordinates[arc.face].data(),
            b = rounded_.coordinates[1 - arc.face].data(), errors = rounded_.errors.data(),
            tilt = (arc.from + arc.to) / 2, reach = (arc.to - arc.from) / 2](Index site) {
      const double middle = std::abs(a[site] + tilt * b[site]);
      const double slack = reach * std::abs(b[site]) + errors[site];
      const auto floored = [](double height) { return (height + std::abs(height)) / 2; };
      return Heights{floored(middle - slack), middle + slack, floored(middle - errors[site]),
                     middle + errors[site]};
    };
  }

  void examine(const Arc& arc) {
    const auto heights_of = heights_in(arc);
    queries_.clear();
    double least = HUGE_VAL;
    double greatest = 0;
    for (const Index site : current_[arc.queries]) {
      if (least_[site] == 0) continue;
      const Heights heights = heights_of(site);
      queries_.push_back({site, heights});
      least = std::min(least, heights.least);
      greatest = std::max(greatest, heights.greatest);
    }
    if (queries_.empty()) return;
    checkpoint();

    const std::span<const Index> rivals = current_[arc.rivals];
    const Bins bins(least, greatest, std::min<std::size_t>(rivals.size() + 32, 1 << 16));
    always_.assign(bins.size(), 0);
    at_middle_.assign(bins.size(), 0);
    rival_bins_.resize(rivals.size());
    for (std::size_t i = 0; i < rivals.size(); ++i) {
      const Heights heights = heights_of(rivals[i]);
      const Index weight = weights_[rivals[i]];
      rival_bins_[i] = {bins(heights.least), bins(heights.greatest)};
      always_[rival_bins_[i].least] += weight;
      at_middle_[bins(heights.middle_greatest)] += weight;
    }
    accumulate_down(always_);
    accumulate_down(at_middle_);

    std::erase_if(queries_, [&](const Query& query) {
      Index& upper = bounds_.upper[query.site];
      upper = std::min(upper, arc.higher + at_middle_[bins(query.heights.middle_least)]);
      const Index lower =
          arc.higher + always_[bins(query.heights.greatest) + 1] + weights_[query.site];
      least_[query.site] = std::min(least_[query.site], lower);
      return lower >= upper;
    });
    if (!queries_.empty()) divide(arc, bins, greatest - least);
  }

  // Halves the arc; or the queries, if the bins are too coarse to gain from a narrower arc.
  void divide(const Arc& arc, const Bins& bins, double spread) {
    const double bin_width = spread / static_cast<double>(bins.size());
    if (queries_.size() > 1 && queries_.size() < 32 && 4 * bin_width > arc.to - arc.from) {
      std::ranges::sort(queries_, {}, [](const Query& query) { return query.heights.least; });
      next_.arcs.push_back(narrowed(arc, bins, std::span(queries_).first(queries_.size() / 2)));
      next_.arcs.push_back(narrowed(arc, bins, std::span(queries_).subspan(queries_.size() / 2)));
      return;
    }
    Arc first = narrowed(arc, bins, queries_);
    Arc second = first;
    first.to = second.from = (arc.from + arc.to) / 2;
    next_.arcs.insert(next_.arcs.end(), {first, second});
  }

  // The arc for the next round, with only these queries. A dropped site counts for all of them or
  // for none, so those between two queries stay.
  Arc narrowed(Arc arc, const Bins& bins, std::span<const Query> queries) {
    std::vector<Index>& sites = next_.sites;
    BinRange band{~Index{0}, 0};
    arc.queries.begin = sites.size();
    for (const Query& query : queries) {
      sites.push_back(query.site);
      band = {std::min(band.least, bins(query.heights.least)),
              std::max(band.greatest, bins(query.heights.greatest))};
    }
    arc.queries.end = sites.size();

    const std::span<const Index> rivals = current_[arc.rivals];
    std::size_t end = sites.size();
    sites.resize(end + rivals.size());
    for (std::size_t i = 0; i < rivals.size(); ++i) {
      sites[end] = rivals[i];
      end += static_cast<Index>(rival_bins_[i].least <= band.greatest) &
             static_cast<Index>(rival_bins_[i].greatest >= band.least);
    }
    sites.resize(end);
    arc.rivals = {arc.queries.end, end};
    arc.higher += always_[band.greatest + 1];
    return arc;
  }

  const Rounded& rounded_;
  std::span<const Index> weights_;
  CountBounds& bounds_;
  Round current_;
  Round next_;
  std::vector<Index> least_;  // of an open site's lower bounds in this round; 0 for other sites
  std::vector<Query> queries_;
  std::vector<BinRange> rival_bins_;
  std::vector<Index> always_;     // by bin: the weight that is at least so high throughout the arc
  std::vector<Index> at_middle_;  // and that may be so at its middle
};

}  // namespace

void screen(const Vectors& offsets, bool is_gridded, CountBounds& bounds) {
  if (offsets.dimension == 1) return;
  const std::optional<Rounded> rounded = Rounded::of(offsets);
  if (!rounded) return;
  if (offsets.dimension > 2) return screen_in_space(*rounded, offsets.weights, bounds);
  PlanarScreen(*rounded, offsets.weights, bounds).run(is_gridded ? 2 : 32);
}

}  // namespace leadline::local
