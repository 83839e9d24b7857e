#include "bindings/regression.hpp"
#include "regression/depth/deep_lines.hpp"
#include "regression/depth/fits.hpp"

namespace leadline::bindings {
namespace {

auto solutions(Flat flat) {
  std::vector<decltype(as_tuple({}))> fits;
  for (LinearFit& fit : flat) fits.push_back(as_tuple(std::move(fit)));
  return fits;
}

const Section kRegressionDepth([](py::module_& module) {
  module.def("regression_counts", [](const Columns& data, std::size_t predictors,
                                     const Columns& coefficients, py::handle job) {
    return to_array(
        run(job, [&] { return regression_counts(data.as_table(), predictors, coefficients.raw); }));
  });
  module.def("catline", [](const Columns& data, py::handle job) {
    DepthFit fit = run(job, [&] { return catline(data.as_table()); });
    return std::tuple(solutions(std::move(fit.flat)), fit.count, fit.is_balanced);
  });
  module.def(
      "deepest_fit", [](const Columns& data, std::size_t predictors, int method, py::handle job) {
        DepthFit fit = run(job, [&] {
          return deepest_fit(data.as_table(), predictors, static_cast<DeepestMethod>(method));
        });
        return std::tuple(solutions(std::move(fit.flat)), fit.count, fit.bound);
      });
  module.def("deep_lines", [](const Columns& data, Index count, py::handle job) {
    LineRegion region = run(job, [&] { return deep_lines(data.as_table(), count); });
    std::vector<double> corners;
    std::vector<Index> rows;
    for (const LineRegion::Corner& corner : region.corners) {
      corners.insert(corners.end(), {corner.slope, corner.intercept});
      rows.insert(rows.end(), corner.rows.begin(), corner.rows.end());
    }
    const py::ssize_t size = std::ssize(region.corners);
    return std::tuple(to_array(std::move(corners), {size, 2}), to_array(std::move(rows), {size, 3}),
                      to_array(std::move(region.outlines)), to_array(std::move(region.ends)));
  });
});

}  // namespace
}  // namespace leadline::bindings
