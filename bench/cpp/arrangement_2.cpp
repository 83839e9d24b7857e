// CGAL's arrangement of the lines normals . z = offsets, built by its sweep with an exact kernel.
// Answers the numbers of vertices, edges and faces.
#include <CGAL/Arr_linear_traits_2.h>
#include <CGAL/Arrangement_2.h>
#include <CGAL/Exact_predicates_exact_constructions_kernel.h>

#include <memory>
#include <vector>

#include "runner.hpp"

using Kernel = CGAL::Exact_predicates_exact_constructions_kernel;
using Traits = CGAL::Arr_linear_traits_2<Kernel>;
using Arrangement = CGAL::Arrangement_2<Traits>;

int main() {
  const auto normals = bench::read_array("normals");
  const auto offsets = bench::read_array("offsets");
  const auto build = [&] {
    std::vector<Traits::X_monotone_curve_2> lines;
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      lines.emplace_back(Kernel::Line_2(normals[2 * i], normals[2 * i + 1], -offsets[i]));
    }
    auto arrangement = std::make_unique<Arrangement>();
    CGAL::insert(*arrangement, lines.begin(), lines.end());
    return arrangement;
  };
  bench::serve(build, [](const auto& arrangement) {
    return std::vector{static_cast<double>(arrangement->number_of_vertices()),
                       static_cast<double>(arrangement->number_of_edges()),
                       static_cast<double>(arrangement->number_of_faces())};
  });
}
