#include "geometry/polytopes/support.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "support/job.hpp"

namespace leadline::polytopes {
namespace {

// The site at which the weight, counted from the highest values of the form down, reaches `weight`.
Index site_at_weight(const Chart& chart, const IntegerVector& form, Index weight) {
  const Form rough(form);
  std::vector<Bounded> heights(chart.size());
  for (Index site = 0; site < chart.size(); ++site) heights[site] = rough.at(chart.spot(site));
  const auto is_higher = [&](Index a, Index b) {
    const Bounded gap = heights[a] - heights[b];
    if (gap.is_within(1) || a == b) return gap.value > 0;
    checkpoint();
    const IntegerVector first = chart.exact(a);
    const IntegerVector second = chart.exact(b);
    return dot(form, first) * second[0] > dot(form, second) * first[0];
  };
  std::vector<Index> order = identity_order(chart.size());
  std::span<Index> rest(order);
  while (rest.size() > 1) {
    const std::size_t half = rest.size() / 2;
    std::ranges::nth_element(rest, rest.begin() + std::ssize(rest) / 2, is_higher);
    Index above = 0;
    for (const Index site : rest.first(half)) above += chart.weights()[site];
    rest = above >= weight ? rest.first(half) : rest.subspan(half);
    if (above < weight) weight -= above;
  }
  return rest[0];
}

// The site that form + t * turn meets at the least t >= 0.
std::optional<Index> first_met(const Chart& chart, const IntegerVector& form,
                               const IntegerVector& turn) {
  const Form rough_form(form);
  const Form rough_turn(turn);
  std::vector<std::pair<double, Index>> candidates;  // with the least t that each may have
  double soonest = HUGE_VAL;
  for (Index site = 0; site < chart.size(); ++site) {
    const Spot& spot = chart.spot(site);
    const Bounded time = -rough_form.at(spot) * reciprocal(rough_turn.at(spot));
    if (time.value < -time.error || time.value - time.error > soonest) continue;
    if (time.is_within(1)) soonest = std::min(soonest, time.value + time.error);
    candidates.emplace_back(time.value - time.error, site);
  }
  std::optional<Index> first;
  Integer best_height;
  Integer best_speed;
  for (const auto& [earliest, site] : candidates) {
    if (earliest > soonest) continue;
    checkpoint();
    const IntegerVector point = chart.exact(site);
    const Integer speed = dot(turn, point);
    if (speed.sign() == 0) continue;
    const Integer height = dot(form, point);
    if (height.sign() == 0) return site;
    if (height.sign() == speed.sign()) continue;
    if (first && abs(height) * best_speed >= best_height * abs(speed)) continue;
    first = site;
    best_height = abs(height);
    best_speed = abs(speed);
  }
  return first;
}

}  // namespace

Index weight_outside(const Chart& chart, const Plane& plane) {
  Index weight = 0;
  for (Index site = 0; site < chart.size(); ++site) {
    const Bounded height = plane.form().at(chart.spot(site));
    const bool is_outside = height.is_within(1)
                                ? height.value > 0
                                : std::ranges::count(plane.sites(), site) == 0 &&
                                      dot(plane.exact(), chart.exact(site)).sign() > 0;
    if (is_outside) weight += chart.weights()[site];
  }
  return weight;
}

Plane supporting_plane(const Chart& chart, IntegerVector form, const IntegerVector& point,
                       Index weight) {
  std::vector<Index> sites;
  Echelon fixed(point.size(), {point});
  // Adds the multiple of `turn` that makes the form 0 at the site.
  const auto meet = [&](Index site, const IntegerVector& turn) {
    const IntegerVector met = chart.exact(site);
    const Integer speed = dot(turn, met);
    const Integer height = dot(form, met) * speed.sign();
    for (std::size_t j = 0; j < form.size(); ++j) form[j] = abs(speed) * form[j] - height * turn[j];
    fixed.add(met);
    sites.push_back(site);
  };
  IntegerVector turn(point.size());
  turn[0] = 1;
  meet(site_at_weight(chart, form, weight), turn);
  while (sites.size() < chart.dimension()) {
    // Turns keep the value at the point, and would rather move the plane toward the origin.
    turn = std::move(fixed.null_space().front());
    if (turn[0].sign() < 0) turn = negated(std::move(turn));
    std::optional<Index> site = first_met(chart, form, turn);
    if (!site) site = first_met(chart, form, negated(turn));
    meet(site.value(), turn);  // NOLINT(bugprone-unchecked-optional-access): the sites span
  }
  // The same plane, in the shortest integers.
  Echelon through(point.size());
  for (const Index site : sites) through.add(chart.exact(site));
  form = std::move(through.null_space().front());
  if (dot(form, point).sign() < 0) form = negated(std::move(form));
  return {chart, std::move(sites), std::move(form)};
}

}  // namespace leadline::polytopes
