#include "regression/lms.hpp"

#include "bindings/regression.hpp"

namespace leadline::bindings {
namespace {

const Section kLms([](py::module_& module) {
  module.def("least_median_of_squares", [](const Columns& data, Index h, int method, double epsilon,
                                           py::handle job) {
    LmsFit result = run(job, [&] {
      return least_median_of_squares(data.as_table(), h, static_cast<LmsMethod>(method), epsilon);
    });
    return std::tuple(as_tuple(std::move(result.fit)), std::move(result.objective),
                      std::move(result.lower_bound));
  });
});

}  // namespace
}  // namespace leadline::bindings
