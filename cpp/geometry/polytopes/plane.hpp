// Halfspaces bounded by hyperplanes through sites. The inside is where the form is at most 0.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/polytopes/chart.hpp"

namespace leadline::polytopes {

// A positive multiple of an affine form, in floats.
class Form {
 public:
  Form() = default;
  explicit Form(std::span<const Bounded> terms) { assign(terms); }
  explicit Form(const IntegerVector& exact);

  void assign(std::span<const Bounded> terms);

  const std::vector<Bounded>& terms() const { return terms_; }
  double norm() const { return norm_; }
  double slack() const { return slack_; }

  double value_at(const Spot& spot) const {
    double sum = terms_[0].value;
    for (std::size_t j = 1; j < terms_.size(); ++j)
      sum += terms_[j].value * spot.coordinates[j - 1];
    return sum;
  }

  double error_at(const Spot& spot) const { return slack_ * spot.size + norm_ * spot.error; }
  Bounded at(const Spot& spot) const { return {value_at(spot), error_at(spot)}; }

  void negate();

 private:
  std::vector<Bounded> terms_;
  double norm_ = 0;
  double slack_ = 0;
};

class Plane {
 public:
  // Through d affinely independent sites, with another one strictly on the given side.
  Plane(const Chart& chart, std::vector<Index> sites, Index witness, bool is_witness_outside);
  // The same, given its form.
  Plane(const Chart& chart, std::vector<Index> sites, Index witness, bool is_witness_outside,
        Form form);
  // Through d affinely independent sites at which the form is 0.
  Plane(const Chart& chart, std::vector<Index> sites, IntegerVector form);
  // Through no sites.
  explicit Plane(IntegerVector form);

  // d + 2 numbers that name a plane through sites, and back.
  void append_name(std::vector<Index>& names) const;
  static std::vector<Plane> from_names(const Chart& chart, std::span<const Index> names);

  const std::vector<Index>& sites() const { return sites_; }
  const Form& form() const { return form_; }

  // These are computed on first use, so only then safe to call from several threads.
  const IntegerVector& exact() const;
  const std::vector<Precise>& precise() const;  // some multiple of the form, perhaps negative

 private:
  const Chart* chart_ = nullptr;
  std::vector<Index> sites_;
  Index witness_ = 0;
  bool is_witness_outside_ = false;
  Form form_;
  mutable IntegerVector exact_;
  mutable std::vector<Precise> precise_;
};

IntegerVector negated(IntegerVector values);

// The exact sign of a form at a site.
int side_of(const Chart& chart, Index site, const Form& rough, const IntegerVector& exact);

// Every coordinate of every site is below 2^this in magnitude.
int reach_in_bits(const Chart& chart);

// d + 1 halfspaces whose intersection is a simplex with all sites strictly inside.
std::vector<Plane> bounding_planes(const Chart& chart);

}  // namespace leadline::polytopes
