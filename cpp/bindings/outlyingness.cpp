#include "depth/outlyingness.hpp"

#include <optional>

#include "bindings/bindings.hpp"
#include "depth/medcouple.hpp"

namespace leadline::bindings {
namespace {

const Section kOutlyingness([](py::module_& module) {
  module.def("medcouple", [](const Columns& data, py::handle job) {
    return run(job, [&] { return medcouple_of_sorted(sorted(data.as_table().at(0).values)); });
  });
  module.def("outlyingness", [](const Columns& data, const std::optional<Columns>& points,
                                bool is_adjusted, std::size_t directions, std::size_t refinements,
                                std::uint64_t seed, py::handle job) {
    const OutlyingnessOptions options{is_adjusted, directions, refinements, seed};
    return to_array(run(job, [&] {
      const Table table = data.as_table();
      return points ? outlyingness(table, points->as_queries(table), options)
                    : outlyingness(table, options);
    }));
  });
});

}  // namespace
}  // namespace leadline::bindings
