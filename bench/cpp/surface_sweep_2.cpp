// CGAL's sweep of the lines normals . z = offsets with an exact kernel, building nothing.
// Answers the number of vertices.
#include <CGAL/Arr_linear_traits_2.h>
#include <CGAL/Exact_predicates_exact_constructions_kernel.h>
#include <CGAL/Surface_sweep_2.h>
#include <CGAL/Surface_sweep_2/Default_visitor.h>

#include <vector>

#include "runner.hpp"

using Kernel = CGAL::Exact_predicates_exact_constructions_kernel;
using Traits = CGAL::Arr_linear_traits_2<Kernel>;

struct Counter : CGAL::Surface_sweep_2::Default_visitor<Counter, Traits> {
  double vertices = 0;

  bool after_handle_event(auto* event, auto /*position*/, bool /*is_above*/) {
    vertices += event->is_closed();  // the others are ends at infinity
    return true;
  }
};

int main() {
  const auto normals = bench::read_array("normals");
  const auto offsets = bench::read_array("offsets");
  const auto count = [&] {
    std::vector<Traits::X_monotone_curve_2> lines;
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      lines.emplace_back(Kernel::Line_2(normals[2 * i], normals[2 * i + 1], -offsets[i]));
    }
    Counter counter;
    CGAL::Surface_sweep_2::Surface_sweep_2<Counter>(&counter).sweep(lines.begin(), lines.end());
    return counter.vertices;
  };
  bench::serve(count, [](double vertices) { return std::vector{vertices}; });
}
