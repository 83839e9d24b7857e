#include "geometry/polytopes/plane.hpp"

#include <algorithm>
#include <utility>

#include "geometry/polytopes/null_vector.hpp"
#include "geometry/vectors.hpp"
#include "support/job.hpp"

namespace leadline::polytopes {
namespace {

std::vector<Bounded> rounded_terms(const IntegerVector& exact) {
  std::vector<double> values(exact.size());
  round_direction(exact, values.data());
  std::vector<Bounded> terms(exact.size());
  std::ranges::transform(values, terms.begin(), Bounded::rounded);
  return terms;
}

}  // namespace

void Form::assign(std::span<const Bounded> terms) {
  terms_.assign(terms.begin(), terms.end());
  norm_ = slack_ = 0;
  for (const Bounded& term : terms_) {
    norm_ += std::abs(term.value) + term.error;
    slack_ += term.error;
  }
  slack_ += norm_ * Bounded::kRoundoff * static_cast<double>(terms_.size() + 1);
  slack_ = 2 * slack_ + Bounded::kUnderflow;
  norm_ *= 2;
}

Form::Form(const IntegerVector& exact) : Form(rounded_terms(exact)) {}

void Form::negate() {
  for (Bounded& term : terms_) term = -term;
}

Plane::Plane(const Chart& chart, std::vector<Index> sites, Index witness, bool is_witness_outside,
             Form form)
    : chart_(&chart),
      sites_(std::move(sites)),
      witness_(witness),
      is_witness_outside_(is_witness_outside),
      form_(std::move(form)) {}

Plane::Plane(const Chart& chart, std::vector<Index> sites, Index witness, bool is_witness_outside)
    : Plane(chart, std::move(sites), witness, is_witness_outside, {}) {
  NullVector<Bounded> solver;
  const auto write = [&](Index site, Bounded* out) { chart.write(site, out); };
  if (solver.solve(sites_, sites_.size() + 1, write)) {
    form_ = Form(solver.solution());
    const Bounded height = form_.at(chart.spot(witness));
    if ((height.value > 0) != is_witness_outside) form_.negate();
    if (height.is_within(0x1p-24)) return;
  }
  form_ = Form(exact());
}

Plane::Plane(const Chart& chart, std::vector<Index> sites, IntegerVector form)
    : Plane(chart, std::move(sites), 0, false, Form(form)) {
  exact_ = std::move(form);
  for (const Index site : chart.spanning_sites()) {
    const int side = side_of(chart, site, form_, exact_);
    if (side == 0) continue;
    witness_ = site;
    is_witness_outside_ = side > 0;
    return;
  }
}

Plane::Plane(IntegerVector form) : form_(form), exact_(std::move(form)) {}

void Plane::append_name(std::vector<Index>& names) const {
  names.insert(names.end(), sites_.begin(), sites_.end());
  names.insert(names.end(), {witness_, Index{is_witness_outside_}});
}

std::vector<Plane> Plane::from_names(const Chart& chart, std::span<const Index> names) {
  const std::size_t d = chart.dimension();
  std::vector<Plane> planes;
  for (; !names.empty(); names = names.subspan(d + 2)) {
    checkpoint();
    const auto sites = names.first(d);
    planes.emplace_back(chart, std::vector(sites.begin(), sites.end()), names[d],
                        names[d + 1] != 0);
  }
  return planes;
}

const IntegerVector& Plane::exact() const {
  if (!exact_.empty()) return exact_;
  Echelon echelon(sites_.size() + 1);
  for (const Index site : sites_) echelon.add(chart_->exact(site));
  IntegerVector form = std::move(echelon.null_space().at(0));
  const bool is_outside = dot(form, chart_->exact(witness_)).sign() > 0;
  exact_ = is_outside == is_witness_outside_ ? std::move(form) : negated(std::move(form));
  return exact_;
}

const std::vector<Precise>& Plane::precise() const {
  if (!precise_.empty()) return precise_;
  NullVector<Precise> solver;
  const auto write = [&](Index site, Precise* out) { chart_->write(site, out); };
  if (!sites_.empty() && solver.solve(sites_, sites_.size() + 1, write)) {
    precise_.assign(solver.solution().begin(), solver.solution().end());
    return precise_;
  }
  int widest = 0;
  for (const Integer& term : exact()) widest = std::max(widest, term.bit_width());
  for (const Integer& term : exact()) precise_.push_back(Precise::of(Dyadic{term, -widest}));
  return precise_;
}

IntegerVector negated(IntegerVector values) {
  for (Integer& value : values) value = -value;
  return values;
}

int side_of(const Chart& chart, Index site, const Form& rough, const IntegerVector& exact) {
  const Bounded height = rough.at(chart.spot(site));
  if (height.is_within(1)) return height.value > 0 ? 1 : -1;
  return dot(exact, chart.exact(site)).sign();
}

int reach_in_bits(const Chart& chart) {
  int bits = 0;
  for (Index site = 0; site < chart.size(); ++site) {
    if (const Spot& spot = chart.spot(site); std::isfinite(spot.size + spot.error)) {
      bits = std::max(bits, std::ilogb(spot.size));
      continue;
    }
    const IntegerVector point = chart.exact(site);
    for (const Integer& x : point) bits = std::max(bits, x.bit_width() - point[0].bit_width());
  }
  return bits + 1;
}

std::vector<Plane> bounding_planes(const Chart& chart) {
  const std::size_t d = chart.dimension();
  const Integer reach = Integer(1) << reach_in_bits(chart);
  std::vector<Plane> planes;
  for (std::size_t j = 1; j <= d; ++j) {
    IntegerVector form(d + 1);
    form[0] = -reach;
    form[j] = -1;
    planes.emplace_back(std::move(form));
  }
  IntegerVector slanted(d + 1, 1);
  slanted[0] = -reach * Integer(d + 1);
  planes.emplace_back(std::move(slanted));
  return planes;
}

}  // namespace leadline::polytopes
