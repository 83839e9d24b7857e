// Python holds a polygon as its table and an array of edges: three points for each.
#pragma once

#include <tuple>
#include <utility>
#include <vector>

#include "bindings/bindings.hpp"
#include "depth/regions/regions.hpp"

namespace leadline::bindings {

using EdgeArray = py::array_t<Index, py::array::c_style>;

// Needs no GIL.
inline regions::Polygon polygon_of(const regions::Cloud& cloud, const EdgeArray& array) {
  std::vector<regions::Halfplane> edges;
  for (const Index* at = array.data(); at < array.data() + array.size(); at += 3) {
    edges.push_back({{at[0], at[1]}, at[2]});
  }
  return {cloud.points(), std::move(edges)};
}

// A region, made ready for Python without the GIL.
struct PackedRegion {
  PackedRegion() = default;
  PackedRegion(const regions::Cloud& cloud, const regions::Region& region)
      : count(region.count), vertices(rounded_vertices(cloud, region.polygon)) {
    for (const auto& [along, through] : region.polygon.edges()) {
      edges.insert(edges.end(), {along.first, along.second, through});
    }
  }

  // The (count, edges, vertices) that leadline.depth.polygon takes.
  auto release() {
    return std::tuple(count, to_array(std::move(edges)), to_array(std::move(vertices)));
  }

  Index count = 0;
  std::vector<Index> edges;
  std::vector<double> vertices;
};

}  // namespace leadline::bindings
