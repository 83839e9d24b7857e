#include "depth/centerpoint.hpp"

#include <tuple>

#include "bindings/bindings.hpp"
#include "geometry/ham_sandwich.hpp"

namespace leadline::bindings {
namespace {

const Section kCenterpoint([](py::module_& module) {
  module.def("centerpoint", [](const Columns& data, py::handle job) {
    const Centerpoint center = run(job, [&] { return centerpoint(data.as_table()); });
    return std::pair(center.point, center.count);
  });
  module.def("ham_sandwich_cut", [](const Columns& data, Index split, py::handle job) {
    const HamSandwichCut cut = run(job, [&] { return ham_sandwich_cut(data.as_table(), split); });
    return std::tuple(cut.normal_x, cut.normal_y, cut.offset, cut.support);
  });
});

}  // namespace
}  // namespace leadline::bindings
