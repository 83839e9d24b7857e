#include <optional>

#include "bindings/bindings.hpp"
#include "depth/halfspace.hpp"

namespace leadline::bindings {
namespace {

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
});

}  // namespace
}  // namespace leadline::bindings
