#include "depth/alpha_procedure.hpp"

#include "bindings/bindings.hpp"

namespace leadline::bindings {
namespace {

const Section kAlphaProcedure([](py::module_& module) {
  module.def("alpha_procedure", [](const py::array_t<double, py::array::c_style>& depths,
                                   const py::array_t<bool, py::array::c_style>& is_second,
                                   int degree, py::handle job) {
    const auto count = static_cast<std::size_t>(is_second.size());
    const std::span a(depths.data(0), count);
    const std::span b(depths.data(1), count);
    const std::span labels(is_second.data(), count);
    const auto found = run(job, [&] { return alpha_procedure(a, b, labels, degree); });
    return std::pair(found.weights, found.degree);
  });
});

}  // namespace
}  // namespace leadline::bindings
