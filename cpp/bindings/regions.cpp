#include "bindings/regions.hpp"

#include "depth/regions/locator.hpp"

namespace leadline::bindings {
namespace {

using namespace regions;

template <class Find>
auto find_region(const Columns& data, py::handle job, const Find& find) {
  PackedRegion region = run(job, [&] {
    const Cloud cloud(data.as_table());
    return PackedRegion(cloud, find(cloud));
  });
  return region.release();
}

const Section kRegions([](py::module_& module) {
  module.def("polygon_at", [](const Columns& data, Index count, py::handle job) {
    return find_region(data, job, [&](const Cloud& cloud) { return region_at(cloud, count); });
  });
  module.def("polygon_holding", [](const Columns& data, Index rows, py::handle job) {
    return find_region(data, job,
                       [&](const Cloud& cloud) { return regions_around(cloud, rows).outer; });
  });
  module.def("deepest_polygon", [](const Columns& data, py::handle job) {
    return find_region(data, job, deepest_region);
  });
  module.def("polygon_vertices", [](const Columns& data, const EdgeArray& edges, py::handle job) {
    return run(job, [&] {
      const Cloud cloud(data.as_table());
      std::vector<std::vector<Rational>> vertices;
      for (const ExactPoint& vertex : exact_vertices(cloud.points(), polygon_of(cloud, edges))) {
        vertices.push_back(to_user(cloud, vertex));
      }
      return vertices;
    });
  });
  module.def("polygon_moments", [](const Columns& data, const EdgeArray& edges, bool exact,
                                   py::handle job) {
    return run(job, [&] {
      const Cloud cloud(data.as_table());
      Moments moments = moments_of(exact_vertices(cloud.points(), polygon_of(cloud, edges)),
                                   exact ? Precision::exact : Precision::ample);
      for (const Scale& scale : cloud.scales()) moments.area *= scale.unit;
      return std::pair(moments.area, to_user(cloud, moments.centroid));
    });
  });
  module.def("polygon_contains", [](const Columns& data, const EdgeArray& edges,
                                    const Columns& points, py::handle job) {
    return to_array(run(job, [&] {
      Table table = data.as_table();
      Queries queries = points.as_queries(table);
      const Cloud cloud(std::move(table));
      const Locator locator(cloud.points(), polygon_of(cloud, edges));
      return locator.contains(cloud.in_plane(std::move(queries)));
    }));
  });
});

}  // namespace
}  // namespace leadline::bindings
