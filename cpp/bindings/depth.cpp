#include <optional>
#include <tuple>

#include "bindings/bindings.hpp"
#include "depth/halfspace.hpp"
#include "depth/halfspace_search.hpp"
#include "depth/radon.hpp"

namespace leadline::bindings {
namespace {

auto as_arrays(std::vector<WeightBounds> bounds, std::size_t dimension) {
  std::vector<Index> lower;
  std::vector<Index> upper;
  std::vector<double> rounded(bounds.size() * dimension);
  std::vector<Direction> exact;
  for (WeightBounds& one : bounds) {
    round_direction(one.direction, rounded.data() + exact.size() * dimension);
    lower.push_back(one.lower);
    upper.push_back(one.upper);
    exact.push_back(std::move(one.direction));
  }
  return std::tuple(to_array(std::move(lower)), to_array(std::move(upper)),
                    to_array(std::move(rounded)), std::move(exact));
}

const Section kDepth([](py::module_& module) {
  module.def("halfspace_counts", [](const Columns& data, const std::optional<Columns>& points,
                                    bool by_recursion, py::handle job) {
    const auto method = by_recursion ? HalfspaceMethod::recursion : HalfspaceMethod::automatic;
    return to_array(run(job, [&] {
      const Table table = data.as_table();
      return points ? halfspace_counts(table, points->as_queries(table), method)
                    : halfspace_counts(table, method);
    }));
  });
  module.def("halfspace_bounds", [](const Columns& data, const std::optional<Columns>& points,
                                    Index tolerance, double seconds, py::handle job) {
    auto bounds = run(job, [&] {
      const Table table = data.as_table();
      return halfspace_bounds(table, points ? points->as_queries(table) : rows_as_queries(table),
                              tolerance, seconds);
    });
    return as_arrays(std::move(bounds), data.raw.size());
  });
  module.def(
      "approximate_centerpoint", [](const Columns& data, std::uint64_t seed, py::handle job) {
        DeepPoint found = run(job, [&] { return approximate_centerpoint(data.as_table(), seed); });
        return std::tuple(std::move(found.point), found.lower, found.upper);
      });
});

}  // namespace
}  // namespace leadline::bindings
