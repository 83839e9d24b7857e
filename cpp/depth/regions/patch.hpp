// The rows of an arc while it is worked on, with their coordinates gathered for the kernels.
#pragma once

#include <cmath>
#include <optional>

#include "depth/regions/arc.hpp"
#include "depth/regions/kernels.hpp"

namespace leadline::regions {

// One for each row of a patch.
using Values = Buffer<double>;

// Estimates (see staged.hpp) of the heights of those rows, times a power of two.
struct Heights {
  Values values;
  double scale;
};

// An estimate times a power of two, unless that leaves the range of doubles and must be made anew.
template <class Anew>
double rescaled(double estimate, double scale, const Anew& anew) {
  const bool is_sound =
      estimate == 0 || (std::isnormal(estimate) && std::isnormal(scale * estimate));
  return is_sound ? scale * estimate : anew();
}

// Borrows all that it is given.
class Patch {
 public:
  Patch(const Cloud& cloud, const Arc& arc, BufferPool& pool);

  const Arc& arc() const { return arc_; }

  // The scale is the cloud's for the direction, unless many heights would then underflow.
  Heights heights_over(const Halfplane& base) const;

  // The levels in a direction inside the arc. Quickest if `near` passes close to them.
  std::shared_ptr<const Direction> find_levels(const Edge& near, Counts counts) const;

  // The rows that matter between two directions, given their heights at both. The caller sets the
  // ends of the arc.
  Arc rows_between(Spans spans, Counts counts) const;

 private:
  template <class T>
  Buffer<T> per_row() const {
    return Buffer<T>(arc_.rows.size(), &pool_);
  }

  // Returns how many heights underflow.
  std::size_t write_heights(const Halfplane& base, double scale, const Values& heights) const;

  std::optional<Arc> narrow(Spans spans, Counts counts, std::size_t stride) const;

  const Cloud& cloud_;
  const Arc& arc_;
  BufferPool& pool_;
  Values x_;
  Values y_;
};

}  // namespace leadline::regions
