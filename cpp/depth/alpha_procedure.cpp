#include "depth/alpha_procedure.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "support/job.hpp"

namespace leadline {
namespace {

constexpr std::size_t kFeatures = std::tuple_size_v<MonomialWeights>;
constexpr std::size_t kFolds = 10;
constexpr std::array<std::array<int, 2>, kFeatures> kPowers = {
    {{1, 0}, {0, 1}, {2, 0}, {1, 1}, {0, 2}, {3, 0}, {2, 1}, {1, 2}, {0, 3}}};

using Values = std::vector<double>;
using Lead = std::int64_t;  // right answers less wrong ones

constexpr std::size_t features_up_to(int degree) {
  return static_cast<std::size_t>(degree * (degree + 3) / 2);
}

struct Sample {
  std::array<Values, kFeatures> features;
  std::vector<std::uint8_t> is_second;

  std::size_t size() const { return is_second.size(); }

  template <class Predicate>
  Sample where(const Predicate& is_kept) const {
    Sample part;
    for (Values& feature : part.features) feature.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) {
      if (!is_kept(i)) continue;
      for (std::size_t j = 0; j < kFeatures; ++j) part.features[j].push_back(features[j][i]);
      part.is_second.push_back(is_second[i]);
    }
    return part;
  }

  Values evaluate(const MonomialWeights& weights) const {
    Values sums(size());
    for (std::size_t j = 0; j < kFeatures; ++j) {
      if (weights[j] == 0) continue;
      for (std::size_t i = 0; i < size(); ++i) sums[i] += weights[j] * features[j][i];
    }
    return sums;
  }

  Lead lead_of(const MonomialWeights& weights) const {
    const Values sums = evaluate(weights);
    Lead lead = 0;
    for (std::size_t i = 0; i < size(); ++i) {
      if (sums[i] != 0) lead += (sums[i] > 0) == (is_second[i] != 0) ? 1 : -1;
    }
    return lead;
  }
};

// A line through the origin, by its unit normal toward the second class.
struct Split {
  Lead lead;
  double x;
  double y;
};

class Splitter {
 public:
  explicit Splitter(const Sample& sample)
      : is_second_(sample.is_second),
        half_(static_cast<int>(std::clamp<std::size_t>(sample.size() / 8, 4, 2048))),
        ratios_(sample.size()),
        places_(sample.size()),
        kept_(sample.size()),
        buckets_(static_cast<std::size_t>(2 * half_ + 2)) {}

  // The best line that parts the points (x, y), if its lead is above `to_beat`.
  std::optional<Split> best(const Values& x, const Values& y, Lead to_beat) {
    checkpoint();
    fill_buckets(x, y);
    const Lead wanted = open_buckets(to_beat + 1);
    return wanted < 0 ? std::nullopt : scan_open_buckets(wanted);
  }

 private:
  struct Bucket {
    std::array<std::uint32_t, 2> counts;
    Lead lead;  // of calling this bucket and all later ones the second class
    bool is_open;

    Lead excess() const { return Lead{counts[1]} - counts[0]; }
    Lead size() const { return Lead{counts[1]} + counts[0]; }
  };

  // The last bucket takes the points at the origin, which no line decides.
  std::span<Bucket> ordered() { return {buckets_.data(), buckets_.size() - 1}; }

  void fill_buckets(const Values& x, const Values& y) {
    const auto half = static_cast<float>(half_);
    const float last = 2 * half + 1;
    for (std::size_t i = 0; i < x.size(); ++i) {
      // Single precision joins ratios that differ only by the rounding of the features.
      const auto ratio = static_cast<float>(x[i] / y[i]);
      // Every step here is monotone, even when rounded.
      const float place = half + std::copysign(half - half / (1 + std::abs(ratio)), ratio);
      ratios_[i] = ratio;
      places_[i] = static_cast<std::int32_t>(place < last ? place : last);
    }
    std::ranges::fill(buckets_, Bucket{});
    for (std::size_t i = 0; i < x.size(); ++i) ++bucket_of(i).counts[is_second_[i]];
  }

  // Raises `wanted` to the best lead between buckets, and opens those that may reach it. Gives -1
  // if none may.
  Lead open_buckets(Lead wanted) {
    Lead lead = 0;
    Lead total = 0;
    for (const Bucket& bucket : ordered()) {
      lead += bucket.excess();
      total += bucket.size();
    }
    Lead below = 0;
    for (Bucket& bucket : ordered()) {
      if (below > 0 && below < total) wanted = std::max(wanted, std::abs(lead));
      bucket.lead = lead;
      lead -= 2 * bucket.excess();
      below += bucket.size();
    }
    bool is_any_open = false;
    for (Bucket& bucket : ordered()) {
      bucket.is_open = std::max(bucket.lead + 2 * Lead{bucket.counts[0]},
                                2 * Lead{bucket.counts[1]} - bucket.lead) >= wanted;
      is_any_open |= bucket.is_open;
    }
    return is_any_open ? wanted : -1;
  }

  // A gap that skips closed buckets has the lead of their edge, which is less than `wanted`.
  std::optional<Split> scan_open_buckets(Lead wanted) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < ratios_.size(); ++i) {
      kept_[count] = {ratios_[i], static_cast<std::uint32_t>(i)};
      count += bucket_of(i).is_open ? 1U : 0U;
    }
    std::ranges::sort(std::span(kept_).first(count), {}, &Point::ratio);

    std::optional<std::size_t> cut;
    Lead cut_lead = 0;
    for (std::size_t k = 0; k + 1 < count; ++k) {
      Lead& lead = bucket_of(kept_[k].row).lead;
      lead += is_second_[kept_[k].row] != 0 ? -2 : 2;
      if (std::abs(lead) < wanted || kept_[k].ratio == kept_[k + 1].ratio) continue;
      cut = k;
      cut_lead = lead;
      wanted = std::abs(lead) + 1;
    }
    if (!cut) return std::nullopt;
    const double angle =
        (std::atan(double{kept_[*cut].ratio}) + std::atan(double{kept_[*cut + 1].ratio})) / 2;
    const double side = cut_lead < 0 ? -1 : 1;
    return Split{std::abs(cut_lead), side * std::cos(angle), -side * std::sin(angle)};
  }

  Bucket& bucket_of(std::size_t row) { return buckets_[static_cast<std::size_t>(places_[row])]; }

  struct Point {
    float ratio;
    std::uint32_t row;
  };

  std::span<const std::uint8_t> is_second_;
  int half_;
  std::vector<float> ratios_;
  std::vector<std::int32_t> places_;
  std::vector<Point> kept_;
  std::vector<Bucket> buckets_;
};

struct Rule {
  MonomialWeights weights{};
  std::array<bool, kFeatures> is_merged{};
  Lead lead = -1;
};

bool involve_both_depths(std::size_t i, std::size_t j) {
  return kPowers[i][0] + kPowers[j][0] > 0 && kPowers[i][1] + kPowers[j][1] > 0;
}

Rule merge_more(Rule rule, int degree, const Sample& sample, Splitter& splitter) {
  while (rule.lead >= 0 && std::cmp_less(rule.lead, sample.size())) {
    const Values merged = sample.evaluate(rule.weights);
    Rule next = rule;
    for (std::size_t j = 0; j < features_up_to(degree); ++j) {
      if (rule.is_merged[j]) continue;
      const auto split = splitter.best(merged, sample.features[j], next.lead);
      if (!split) continue;
      next = rule;
      for (double& weight : next.weights) weight *= split->x;
      next.weights[j] = split->y;
      next.is_merged[j] = true;
      next.lead = split->lead;
    }
    if (next.lead == rule.lead) break;
    rule = next;
  }
  return rule;
}

// For each degree from `lowest` to `highest`. Each takes over the best pair of the one before.
std::vector<MonomialWeights> learn(const Sample& sample, int lowest, int highest) {
  Splitter splitter(sample);
  std::vector<MonomialWeights> results;
  Rule pair;
  for (int degree = 1; degree <= highest; ++degree) {
    for (std::size_t j = features_up_to(degree - 1); j < features_up_to(degree); ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        if (!involve_both_depths(i, j)) continue;
        const auto split = splitter.best(sample.features[i], sample.features[j], pair.lead);
        if (!split) continue;
        pair = {.lead = split->lead};
        pair.weights[i] = split->x;
        pair.weights[j] = split->y;
        pair.is_merged[i] = pair.is_merged[j] = true;
      }
    }
    if (degree >= lowest) results.push_back(merge_more(pair, degree, sample, splitter).weights);
  }
  return results;
}

int cross_validate(const Sample& sample) {
  std::array<std::array<Lead, kFolds>, kMaxDegree> leads{};
  const std::size_t grain = sample.size() < 1000 ? kFolds : 1;
  parallel_for(kFolds, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t fold = begin; fold < end; ++fold) {
      const Sample training = sample.where([&](std::size_t i) { return i % kFolds != fold; });
      const Sample held_out = sample.where([&](std::size_t i) { return i % kFolds == fold; });
      const auto rules = learn(training, 1, kMaxDegree);
      for (std::size_t k = 0; k < rules.size(); ++k) leads[k][fold] = held_out.lead_of(rules[k]);
    }
  });
  const auto total = [](const auto& folds) { return std::reduce(folds.begin(), folds.end()); };
  return 1 + static_cast<int>(std::ranges::max_element(leads, {}, total) - leads.begin());
}

}  // namespace

DepthPolynomial alpha_procedure(std::span<const double> a, std::span<const double> b,
                                std::span<const bool> is_second, int degree) {
  // Each feature gets mean 1, so that angles and buckets are on the scale of the points.
  Sample sample{.features = {}, .is_second = {is_second.begin(), is_second.end()}};
  MonomialWeights means{};
  for (std::size_t j = 0; j < kFeatures; ++j) {
    Values& values = sample.features[j];
    values.assign(sample.size(), 1);
    for (int k = 0; k < kPowers[j][0] + kPowers[j][1]; ++k) {
      const std::span<const double> factor = k < kPowers[j][0] ? a : b;
      for (std::size_t i = 0; i < values.size(); ++i) values[i] *= std::abs(factor[i]);
    }
    const double sum = std::reduce(values.begin(), values.end());
    means[j] = sum > 0 ? sum / static_cast<double>(values.size()) : 1;
    for (double& value : values) value /= means[j];
  }

  if (degree == 0) degree = cross_validate(sample);
  MonomialWeights weights = learn(sample, degree, degree).front();
  for (std::size_t j = 0; j < kFeatures; ++j) weights[j] /= means[j];
  return {weights, degree};
}

}  // namespace leadline
