#include "exact/linear_algebra.hpp"

#include <tuple>

#include "bindings/bindings.hpp"

namespace leadline::bindings {
namespace {

const Section kLinearAlgebra([](py::module_& module) {
  module.def("affine_hull", [](const Columns& data, py::handle job) {
    AffineHull hull = run(job, [&] { return affine_hull(data.as_table()); });
    return std::tuple(std::move(hull.rows), std::move(hull.columns), std::move(hull.equations));
  });
  module.def("determinant", &determinant);
  module.def("inverse_numerators", [](const IntegerMatrix& square) {
    const auto inverted = inverse(square);
    return inverted ? std::optional(inverted->numerators) : std::nullopt;
  });
});

}  // namespace
}  // namespace leadline::bindings
