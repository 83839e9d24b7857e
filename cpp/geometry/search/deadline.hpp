#pragma once

#include <chrono>
#include <cmath>

#include "support/job.hpp"

namespace leadline::search {

class Deadline {
 public:
  struct Passed {};

  explicit Deadline(double seconds = HUGE_VAL) : end_(now() + seconds) {}

  bool is_set() const { return std::isfinite(end_); }
  double seconds_left() const { return end_ - now(); }

  // A checkpoint that also throws Passed.
  void check() const {
    checkpoint();
    if (is_set() && now() >= end_) throw Passed{};
  }

 private:
  static double now() {
    using namespace std::chrono;
    return duration<double>(steady_clock::now().time_since_epoch()).count();
  }

  double end_;
};

}  // namespace leadline::search
