// Refuses an arrangement that is too large for memory, before building it.
//
// The counts of general position are an upper bound, but far too high for the arrangements that
// people study. So where those do not fit, random chains of flats give unbiased estimates, in the
// manner of Knuth's for the size of a search tree (1975).
#pragma once

#include <functional>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include "geometry/arrangements/hyperplanes.hpp"

namespace leadline::arrangements {

class TooLarge : public std::bad_alloc {
 public:
  explicit TooLarge(const std::string& message) : message_(message) {}
  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // since it copies without throwing
};

// Numbers of flats and of faces, by codimension.
struct Census {
  std::vector<double> flats;
  std::vector<double> faces;
};

class Budget {
 public:
  explicit Budget(double max_bytes) : max_bytes_(max_bytes) {}

  // Throws TooLarge if the arrangement is expected to need more bytes than there are.
  void forecast(const Hyperplanes& planes, const std::function<double(const Census&)>& bytes) const;

  // The same for what has been built so far, since a forecast may be low. `items` is the length
  // of the longest list, which 32-bit indices must reach.
  void check(double bytes, std::size_t items) const {
    if (bytes > max_bytes_ || items > kMaxRows) refuse(bytes, "more than");
  }

 private:
  [[noreturn]] void refuse(double bytes, const char* qualifier) const;

  double max_bytes_;
};

}  // namespace leadline::arrangements
