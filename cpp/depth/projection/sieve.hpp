// Float bounds on the two middle ones among weighted values that change along an arc.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "support/index.hpp"

namespace leadline::projection {

struct Interval {
  double low;
  double high;
};

// Holds a value throughout an arc: its bounds are linear between the ends, and may be infinite.
// They leave room for a few roundings of their own size.
struct Band {
  Interval start;
  Interval end;
};

// A band for the absolute difference.
inline Band distance(const Band& a, const Band& b) {
  const Interval start{a.start.low - b.start.high, a.start.high - b.start.low};
  const Interval end{a.end.low - b.end.high, a.end.high - b.end.low};
  const bool is_above = start.low + end.low >= -(start.high + end.high);
  const auto fold = [&](Interval at) {
    return Interval{is_above ? at.low : -at.high, std::max(at.high, -at.low)};
  };
  return {fold(start), fold(end)};
}

// The points that may hold one of the two middle ranks, and those ranks among them.
struct Candidates {
  std::vector<Index> points;
  Index lower_rank;
  Index upper_rank;
};

class Sieve {
 public:
  enum class Effort {
    level,   // one constant range for both ranks
    tilted,  // a band that follows each: for gaps at the middle, and clusters that move as one
  };

  explicit Sieve(std::span<const Index> weights) : weights_(weights) {}

  // Takes a band for each candidate. Drops those that are below both ranks throughout, or above
  // both, and returns a band for the median. Expected O(n) time.
  Band keep_middle(Candidates& candidates, std::span<const Band> bands, Effort effort);

 private:
  struct Weighted {
    double value;
    Index weight;
  };

  static double select(std::span<Weighted> items, Index rank);

  std::span<const Index> weights_;
  std::vector<Weighted> items_;
};

}  // namespace leadline::projection
