#include "geometry/polytopes/level.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <utility>

#include "geometry/polytopes/kernels.hpp"
#include "geometry/polytopes/null_vector.hpp"
#include "geometry/polytopes/support.hpp"
#include "support/job.hpp"
#include "support/random.hpp"

namespace leadline::polytopes {
namespace {

constexpr double kMostWords = 1 << 27;

std::size_t words_for(std::size_t sites) { return (sites + 31) / 32; }
bool has_bit(const Index* bits, Index i) { return (bits[i / 32] >> (i % 32) & 1) != 0; }
void flip_bit(Index* bits, Index i) { bits[i / 32] ^= Index{1} << (i % 32); }

// Each facet once. Its key is its d sites in increasing order, then a bit for each site outside.
class FacetSet {
 public:
  FacetSet(std::size_t dimension, std::size_t sites)
      : dimension_(dimension), width_(dimension + words_for(sites)), slots_(1024) {}

  std::size_t size() const { return keys_.size() / width_; }
  std::size_t width() const { return width_; }
  const Index* key(std::size_t facet) const { return &keys_[facet * width_]; }

  void insert(const Index* new_key) {
    if (2 * size() > slots_.size()) {
      slots_.assign(4 * slots_.size(), 0);
      for (Index facet = 0; facet < size(); ++facet) slot_for(key(facet)) = facet + 1;
    }
    Index& slot = slot_for(new_key);
    if (slot != 0) return;
    keys_.insert(keys_.end(), new_key, new_key + width_);
    slot = static_cast<Index>(size());
  }

 private:
  Index& slot_for(const Index* sought) {
    std::uint64_t hash = 0;
    for (std::size_t s = 0; s < dimension_; ++s) hash = (hash + sought[s]) * 0x9e3779b97f4a7c15;
    for (hash >>= 32;; ++hash) {
      Index& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == 0 || std::equal(sought, sought + width_, key(slot - 1))) return slot;
    }
  }

  std::size_t dimension_;
  std::size_t width_;
  std::vector<Index> keys_;
  std::vector<Index> slots_;  // 1 + a facet, or 0
};

// What is learnt at one facet.
struct Visit {
  bool is_confirmed = false;
  Index outside = 0;
  Form form;
  // For each of its sites, the one met when that site turns outward, and when it turns inward.
  std::vector<Index> met;
};

class Surveyor {
 public:
  Surveyor(const Chart& chart, SiteColumns columns)
      : chart_(chart),
        columns_(columns),
        d_(chart.dimension()),
        bits_(words_for(chart.size())),
        reciprocals_(columns.stride),
        turns_(d_ * (d_ + 1)),
        matrix_(2 * d_ * (d_ + 1)) {}

  void visit(const Index* key, Visit& visit) {
    const std::span sites(key, d_);
    const std::span outside(key + d_, bits_.size());
    const auto write = [&](Index site, Bounded* out) { chart_.write(site, out); };
    visit.is_confirmed = false;
    if (!solver_.solve(sites, d_ + 1, write)) return;
    visit.form.assign(solver_.solution());
    Index witness = 0;
    while (std::ranges::count(sites, witness) > 0) ++witness;
    const bool is_positive = visit.form.value_at(chart_.spot(witness)) > 0;
    if (is_positive != has_bit(outside.data(), witness)) visit.form.negate();
    if (!measure(visit.form) || !std::ranges::equal(bits_, outside)) return;

    visit.is_confirmed = true;
    visit.outside = 0;
    for (const Index word : bits_) visit.outside += std::popcount(word);
    visit.met.resize(2 * d_);
    find_turns(sites, visit.form);
    dispatch([&]<Isa isa> {
      find_extremes<isa>(columns_, turns_.data(), reciprocals_.data(), visit.met.data());
    });
  }

  // Whether all sites but d are surely off the plane.
  bool measure(const Form& form) {
    std::ranges::transform(form.terms(), turns_.begin(), &Bounded::value);
    const std::size_t certain = dispatch([&]<Isa isa> {
      return measure_sites<isa>(columns_, turns_.data(), form.slack(), form.norm(), bits_.data(),
                                reciprocals_.data());
    });
    return certain + d_ == chart_.size();
  }

  const std::vector<Index>& outside() const { return bits_; }

 private:
  // For each site, a form that is 1 there and 0 at the others. None uses the plane's steepest axis.
  void find_turns(std::span<const Index> sites, const Form& form) {
    const auto steepness = [](const Bounded& term) { return std::abs(term.value); };
    const auto slopes = std::span(form.terms()).subspan(1);
    const std::size_t unused = std::ranges::max_element(slopes, {}, steepness) - slopes.begin() + 1;
    const std::size_t width = 2 * d_ + 1;
    std::ranges::fill(matrix_, 0);
    for (std::size_t s = 0; s < d_; ++s) {
      double* row = &matrix_[s * width];
      row[0] = row[d_ + 1 + s] = 1;
      std::ranges::copy(chart_.spot(sites[s]).coordinates, row + 1);
    }
    std::ranges::fill(turns_, 0);
    for (std::size_t step = 0; step < d_; ++step) {
      const std::size_t j = step + (step >= unused);
      double* pivot = &matrix_[step * width];
      double* best = pivot;
      for (double* row = pivot; row < matrix_.data() + d_ * width; row += width) {
        if (std::abs(row[j]) > std::abs(best[j])) best = row;
      }
      if (best != pivot) std::swap_ranges(pivot, pivot + width, best);
      const double scale = 1 / pivot[j];
      for (std::size_t c = j + 1; c < width; ++c) pivot[c] *= scale;
      for (double* row = matrix_.data(); row < matrix_.data() + d_ * width; row += width) {
        const double factor = row[j];
        for (std::size_t c = j + 1; row != pivot && c < width; ++c) row[c] -= factor * pivot[c];
      }
    }
    for (std::size_t step = 0; step < d_; ++step) {
      for (std::size_t s = 0; s < d_; ++s) {
        turns_[s * (d_ + 1) + step + (step >= unused)] = matrix_[step * width + d_ + 1 + s];
      }
    }
  }

  const Chart& chart_;
  SiteColumns columns_;
  std::size_t d_;
  NullVector<Bounded> solver_;
  std::vector<Index> bits_;
  std::vector<double> reciprocals_;
  std::vector<double> turns_;
  std::vector<double> matrix_;
};

class Walk {
 public:
  Walk(const Chart& chart, Index count)
      : chart_(chart), count_(count), d_(chart.dimension()), facets_(d_, chart.size()) {
    const std::size_t stride = SiteColumns::kPadding * words_for(chart.size());
    values_.assign((d_ + 2) * stride, NAN);
    for (Index site = 0; site < chart.size(); ++site) {
      const Spot& spot = chart.spot(site);
      for (std::size_t j = 0; j < d_; ++j) values_[j * stride + site] = spot.coordinates[j];
      values_[d_ * stride + site] = spot.size;
      values_[(d_ + 1) * stride + site] = spot.error;
    }
    columns_ = {values_.data(), d_, stride};
  }

  std::optional<std::vector<Plane>> run() {
    constexpr std::size_t kRound = 1 << 11;
    if (!start()) return std::nullopt;
    std::vector<Visit> visits;
    const double expected = level_size(chart_, count_);
    Progress progress(2 * expected);  // the other half is for the cuts
    for (std::size_t done = 0; done < facets_.size();) {
      const std::size_t round = std::min(kRound, facets_.size() - done);
      visits.resize(std::max(visits.size(), round));
      parallel_for(round, 256, [&](std::size_t begin, std::size_t end) {
        Surveyor surveyor(chart_, columns_);
        for (std::size_t i = begin; i < end; ++i) surveyor.visit(facets_.key(done + i), visits[i]);
      });
      for (const Visit& visit : std::span(visits).first(round)) {
        if (!visit.is_confirmed || !add_neighbors(done, visit)) return std::nullopt;
        keep(done++, visit);
      }
      if (static_cast<double>(facets_.size() * (facets_.width() + 40)) > 2 * kMostWords) {
        return std::nullopt;
      }
      progress.advance(static_cast<double>(done) < expected ? static_cast<double>(round) : 0);
    }
    // Seen from a point inside them all, a plane that could let one more row out is never the
    // first that a ray meets.
    for (std::size_t facet = 0; !surrounds_origin_ && facet < facets_.size(); ++facet) {
      if (is_spare_[facet]) planes_.push_back(plane_of(facet, {}));
      checkpoint();
    }
    return std::move(planes_);
  }

 private:
  bool start() {
    Surveyor surveyor(chart_, columns_);
    Random random;
    for (int attempt = 0; attempt < 32; ++attempt) {
      // A direction, and a point that is farther in it than any site.
      IntegerVector form(d_ + 1);
      for (std::size_t j = 1; j <= d_; ++j) form[j] = Integer(random.below(2048)) * 2 - 2047;
      IntegerVector far = form;
      for (Integer& x : far) x = x << reach_in_bits(chart_);
      far[0] = 1;
      const Plane plane = supporting_plane(chart_, std::move(form), far, count_);
      if (!surveyor.measure(plane.form())) return false;
      if (weight_outside(chart_, plane) + d_ <= count_) continue;
      std::vector<Index> key = plane.sites();
      std::ranges::sort(key);
      key.insert(key.end(), surveyor.outside().begin(), surveyor.outside().end());
      facets_.insert(key.data());
      return true;
    }
    return false;
  }

  bool add_neighbors(std::size_t facet, const Visit& visit) {
    const std::size_t short_by = count_ - visit.outside;
    from_.assign(facets_.key(facet), facets_.key(facet) + facets_.width());
    for (std::size_t move = 0; move < 2 * d_; ++move) {
      const bool is_outward = move % 2 == 0;
      if (short_by == (is_outward ? 1 : d_ - 1)) continue;
      const Index met = visit.met[move];
      const auto sites = std::span(from_).first(d_);
      if (met >= chart_.size() || std::ranges::count(sites, met) > 0) return false;
      to_ = from_;
      if (is_outward) flip_bit(&to_[d_], sites[move / 2]);
      if (has_bit(&to_[d_], met)) flip_bit(&to_[d_], met);
      to_[move / 2] = met;
      std::ranges::sort(std::span(to_).first(d_));
      facets_.insert(to_.data());
    }
    return true;
  }

  void keep(std::size_t facet, const Visit& visit) {
    const Bounded at_origin = visit.form.terms()[0];
    surrounds_origin_ = surrounds_origin_ && at_origin.value < -at_origin.error;
    is_spare_.push_back(visit.outside + 1 < count_);
    if (!is_spare_.back()) planes_.push_back(plane_of(facet, visit.form));
  }

  Plane plane_of(std::size_t facet, std::optional<Form> form) const {
    const Index* key = facets_.key(facet);
    std::vector<Index> sites(key, key + d_);
    Index witness = 0;
    while (std::ranges::count(sites, witness) > 0) ++witness;
    const bool is_outside = has_bit(key + d_, witness);
    if (!form) return {chart_, std::move(sites), witness, is_outside};
    return {chart_, std::move(sites), witness, is_outside, std::move(*form)};
  }

  const Chart& chart_;
  Index count_;
  std::size_t d_;
  std::vector<double> values_;
  SiteColumns columns_{};
  FacetSet facets_;
  std::vector<Index> from_, to_;
  std::vector<Plane> planes_;
  std::vector<bool> is_spare_;
  bool surrounds_origin_ = true;
};

// The rows one by one, each moved a little.
Table shaken(const Chart& chart, const std::vector<Index>& site_of_row) {
  Table table;
  Random random;
  for (std::size_t j = 0; j < chart.dimension(); ++j) {
    std::vector<double> values;
    for (const Index site : site_of_row) {
      const Spot& spot = chart.spot(site);
      if (!(spot.size + spot.error < 0x1p100)) return {};
      values.push_back(spot.coordinates[j] + 0x1p-12 * (random.uniform() - 0.5));
    }
    table.push_back({Numbers(std::move(values)), {}});
  }
  return table;
}

// The plane through the sites that faces the same way as `like`, if floats can tell.
std::optional<Plane> plane_like(const Chart& chart, std::vector<Index> sites, const Form& like) {
  NullVector<Bounded> solver;
  const auto write = [&](Index site, Bounded* out) { chart.write(site, out); };
  if (!solver.solve(sites, sites.size() + 1, write)) return std::nullopt;
  Form form(solver.solution());
  double agreement = 0;
  for (std::size_t j = 1; j <= sites.size(); ++j) {
    agreement += form.terms()[j].value * like.terms()[j].value;
  }
  if (agreement < 0) form.negate();
  for (const Index witness : chart.spanning_sites()) {
    const Bounded height = form.at(chart.spot(witness));
    if (!height.is_within(0x1p-24)) continue;
    return Plane(chart, std::move(sites), witness, height.value > 0, std::move(form));
  }
  return std::nullopt;
}

}  // namespace

double level_size(const Chart& chart, Index count) {
  const auto d = static_cast<double>(chart.dimension());
  const auto n = static_cast<double>(chart.row_count());
  if (d < 3 || count + d > n) return HUGE_VAL;
  // As measured on normal data; and no more than there are sets of d rows, with two sides each.
  double usual = d - 1;
  double most = 2;
  for (std::size_t i = 1; i < chart.dimension(); ++i) {
    const auto j = static_cast<double>(i);
    usual *= 3 * (count + j - 1) / j;
    most *= (n - j + 1) / j;
  }
  const double size = std::min(usual, most * (n - d + 1) / d);
  return size * (n / 32 + d + 40) > kMostWords ? HUGE_VAL : size;
}

std::optional<std::vector<Plane>> walk_level(const Chart& chart, Index count) {
  if (chart.size() < chart.row_count() || std::isinf(level_size(chart, count))) return std::nullopt;
  return Walk(chart, count).run();
}

std::vector<Plane> propose_level(const Chart& chart, Index count) {
  if (std::isinf(level_size(chart, count))) return {};
  std::vector<Index> site_of_row = chart.site_of_row();
  std::ranges::sort(site_of_row);
  const Table table = shaken(chart, site_of_row);
  if (table.empty()) return {};
  const Chart apart(table);
  if (apart.dimension() != chart.dimension()) return {};
  std::vector<Index> true_site(apart.size());
  for (std::size_t i = 0; i < site_of_row.size(); ++i) {
    true_site[apart.site_of_row()[i]] = site_of_row[i];
  }
  std::vector<Plane> planes;
  std::set<std::pair<std::vector<Index>, bool>> seen;
  for (const Plane& proposed : walk_level(apart, count).value_or(std::vector<Plane>{})) {
    checkpoint();
    std::vector<Index> sites = proposed.sites();
    for (Index& site : sites) site = true_site[site];
    std::ranges::sort(sites);
    if (!seen.emplace(sites, proposed.form().terms()[1].value > 0).second) continue;
    std::optional<Plane> plane = plane_like(chart, std::move(sites), proposed.form());
    if (plane && weight_outside(chart, *plane) < count) planes.push_back(std::move(*plane));
  }
  return planes;
}

}  // namespace leadline::polytopes
