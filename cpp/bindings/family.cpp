#include <optional>
#include <tuple>

#include "bindings/bindings.hpp"
#include "depth/family/elliptical.hpp"
#include "depth/family/majority.hpp"
#include "depth/family/pairs.hpp"
#include "depth/family/simplices.hpp"
#include "depth/family/simplicial.hpp"
#include "depth/family/spatial.hpp"

namespace leadline::bindings {
namespace {

using namespace family;
using MaybeColumns = std::optional<Columns>;
using Draws = std::optional<std::pair<Count, std::uint64_t>>;  // their number and their seed

// Calls values_of(sites, queries). Without points, equal rows are one query.
template <class ValuesOf>
auto at_points(const Columns& data, const MaybeColumns& points, py::handle job,
               const ValuesOf& values_of) {
  return to_array(run(job, [&] {
    const Table table = data.as_table();
    const Sites sites(table);
    if (points) return values_of(sites, points->as_queries(table));
    const auto at_sites = values_of(sites, rows_as_queries(sites.table));
    std::remove_const_t<decltype(at_sites)> at_rows;
    for (const Index site : sites.site_of_row) at_rows.push_back(at_sites[site]);
    return at_rows;
  }));
}

const Section kFamily([](py::module_& module) {
  module.def("spatial_depths", [](const Columns& data, const MaybeColumns& points, py::handle job) {
    return at_points(data, points, job, spatial_depths);
  });
  module.def("pair_depths",
             [](const Columns& data, const MaybeColumns& points, bool by_lens, py::handle job) {
               return at_points(data, points, job, [&](const Sites& sites, const Queries& queries) {
                 return pair_depths(sites, queries, euclidean_metric(sites.table),
                                    by_lens ? PairRegion::lens : PairRegion::ball);
               });
             });
  module.def("elliptical_depths", [](const Columns& data, const MaybeColumns& points,
                                     const std::optional<Scatter>& scatter, py::handle job) {
    return at_points(data, points, job, [&](const Sites& sites, const Queries& queries) {
      return elliptical_depths(sites, queries, scatter);
    });
  });
  module.def("simplicial_depths", [](const Columns& data, const MaybeColumns& points, Draws draws,
                                     py::handle job) {
    return at_points(data, points, job, [&](const Sites& sites, const Queries& queries) {
      return draws ? sampled_simplicial_depths(sites, queries, {draws->first, draws->second})
                   : simplicial_depths(sites, queries);
    });
  });
  module.def("majority_misses", [](const Columns& data, const MaybeColumns& points, Draws draws,
                                   py::handle job) {
    std::optional<Sampling> sampling;
    if (draws) sampling = {draws->first, draws->second};
    Count hyperplanes = 0;
    auto misses = at_points(data, points, job, [&](const Sites& sites, const Queries& queries) {
      MajorityCounts counts = majority_counts(sites, queries, sampling);
      hyperplanes = counts.hyperplanes;
      return std::move(counts.misses);
    });
    return std::tuple(std::move(misses), hyperplanes);
  });
});

}  // namespace
}  // namespace leadline::bindings
