#include <optional>

#include "bindings/bindings.hpp"
#include "depth/halfspace.hpp"

namespace leadline::bindings {
namespace {

const Section kDepth([](py::module_& module) {
  module.def("halfspace_counts", [](const Columns& data, const std::optional<Columns>& points,
                                    py::handle job) {
    return to_array(run(job, [&] {
      const Table table = data.as_table();
      return points ? halfspace_counts(table, points->as_queries(table)) : halfspace_counts(table);
    }));
  });
});

}  // namespace
}  // namespace leadline::bindings
