#include "bindings/regression.hpp"

#include "regression/theil_sen.hpp"

namespace leadline::bindings {
namespace {

const Section kRegression([](py::module_& module) {
  module.def("select_slope", [](const Columns& data, Count rank, py::handle job) {
    return as_tuple(run(job, [&] { return select_slope(data.as_table(), rank); }));
  });
  module.def("theil_sen", [](const Columns& data, std::optional<double> quantile, py::handle job) {
    TheilSen result = run(job, [&] { return theil_sen(data.as_table(), quantile); });
    return std::pair(as_tuple(std::move(result.fit)), std::move(result.interval));
  });
  module.def("residuals", [](const Columns& data, const Rational& intercept,
                             const std::vector<Rational>& slopes, py::handle job) {
    return to_array(run(job, [&] { return residuals({intercept, slopes, {}}, data.as_table()); }));
  });
});

}  // namespace
}  // namespace leadline::bindings
