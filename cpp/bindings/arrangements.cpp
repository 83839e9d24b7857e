#include <algorithm>
#include <tuple>

#include "bindings/bindings.hpp"
#include "geometry/arrangements/face_lattice.hpp"
#include "geometry/arrangements/line_arrangement.hpp"
#include "geometry/arrangements/line_sweep.hpp"

namespace leadline::bindings {
namespace {

using namespace arrangements;

// A read-only array of memory that belongs to `owner`.
py::array_t<Id> view(const Id* values, std::vector<py::ssize_t> shape, py::handle owner) {
  py::array_t<Id> array(std::move(shape), values, owner);
  array.attr("setflags")(false);
  return array;
}

py::array_t<Id> view(const std::vector<Id>& values, py::handle owner) {
  return view(values.data(), {std::ssize(values)}, owner);
}

auto view(const Incidence& lists, py::handle owner) {
  return std::pair(view(lists.offsets, owner), view(lists.indices, owner));
}

// Binds a const method so that it takes a job last, and runs without the GIL.
template <class Class, class Result, class... Arguments>
auto as_job(Result (Class::*method)(Arguments...) const) {
  return [method](const Class& self, Arguments... arguments, py::handle job) {
    return run(job, [&] { return (self.*method)(arguments...); });
  };
}

// The same, with the result as a flat array.
template <class Class, class Item, class... Arguments>
auto as_array_job(std::vector<Item> (Class::*method)(Arguments...) const) {
  return [method](const Class& self, Arguments... arguments, py::handle job) {
    return to_array(as_job(method)(self, arguments..., job));
  };
}

// A constructor that runs as a job, from a source and a number of bytes.
template <class Class, class Source>
auto within_budget() {
  return py::init([](const Source& source, double max_bytes, py::handle job) {
    return run(job, [&] { return std::make_unique<Class>(source, Budget(max_bytes)); });
  });
}

SweepMethod method_of(bool is_plane) {
  return is_plane ? SweepMethod::plane : SweepMethod::topological;
}

void bind_hyperplanes(py::module_& module) {
  py::class_<Points>(module, "Points")
      .def(py::init<std::size_t, IntegerMatrix>())
      .def(py::init([](const Columns& columns, bool is_typed, py::handle job) {
        return run(job, [&] { return Points::read(columns.raw, is_typed); });
      }))
      .def("__len__", &Points::size)
      .def("exact", &Points::exact)
      .def("rounded", as_array_job(&Points::rounded));
  py::class_<Hyperplanes>(module, "Hyperplanes")
      .def(py::init<std::size_t, IntegerMatrix>())
      .def("rows", &Hyperplanes::rows)
      .def("sides", as_array_job(&Hyperplanes::sides));
  module.def("read_hyperplanes", [](const Columns& columns, py::handle job) {
    return run(job, [&] {
      const Table table = columns.as_table();
      const auto is_typed = [](const Column& column) { return column.scale.grid.is_typed; };
      return std::pair(Hyperplanes::read(table), std::ranges::all_of(table, is_typed));
    });
  });
  module.def("null_space", [](std::size_t width, const IntegerMatrix& rows) {
    return Echelon(width, rows).null_space();
  });
}

void bind_lattices(py::module_& module) {
  py::class_<FlatLattice>(module, "FlatLattice")
      .def(within_budget<FlatLattice, Hyperplanes>())
      .def("whitney_numbers", as_job(&FlatLattice::whitney_numbers))
      .def("f_vector", as_job(&FlatLattice::f_vector));
  py::class_<FaceLattice>(module, "FaceLattice")
      .def(within_budget<FaceLattice, FlatLattice>(), py::keep_alive<1, 2>())
      .def("size", &FaceLattice::size)
      .def("facets",
           [](const FaceLattice& self, std::size_t dimension) {
             return view(self.facets(dimension), py::cast(&self));
           })
      .def("signs", as_array_job(&FaceLattice::signs))
      .def("interior_points", as_job(&FaceLattice::interior_points))
      .def("locate", as_array_job(&FaceLattice::locate));
}

void bind_lines(py::module_& module) {
  py::class_<Lines>(module, "Lines")
      .def(py::init([](const Hyperplanes& planes, py::handle job) {
        return run(job, [&] { return Lines(planes); });
      }))
      .def("first_copies", [](const Lines& self) { return to_array(self.first_copies()); })
      .def("distances_to_infinity", as_array_job(&Lines::distances_to_infinity))
      .def("count_faces", [](const Lines& self, bool is_plane, py::handle job) {
        return run(job, [&] { return count_faces(self, method_of(is_plane)); });
      });
  py::class_<LineSweep>(module, "LineSweep")
      .def(py::init([](const Lines& lines, bool is_plane) {
             return std::make_unique<LineSweep>(lines, method_of(is_plane));
           }),
           py::keep_alive<1, 2>())
      .def("order",
           [](const LineSweep& self) {
             return to_array(std::vector<py::ssize_t>(self.order().begin(), self.order().end()));
           })
      .def("step", [](LineSweep& self) {
        const auto event = self.step();
        return event ? std::optional(std::tuple(event->lines, event->level, event->point))
                     : std::nullopt;
      });
  py::class_<LineArrangement>(module, "LineArrangement")
      .def(within_budget<LineArrangement, Lines>(), py::keep_alive<1, 2>())
      .def("arrays",
           [](const LineArrangement& self) {
             const py::object owner = py::cast(&self);
             const auto* const edges = reinterpret_cast<const Id*>(self.edges().data());
             return std::tuple(view(edges, {std::ssize(self.edges()), 5}, owner),
                               view(self.vertex_edges(), owner), view(self.face_edges(), owner),
                               view(self.face_levels(), owner));
           })
      .def("vertex", &LineArrangement::vertex)
      .def("rounded_vertices", as_array_job(&LineArrangement::rounded_vertices))
      .def("locate", as_array_job(&LineArrangement::locate));
}

const Section kArrangements([](py::module_& module) {
  bind_hyperplanes(module);
  bind_lattices(module);
  bind_lines(module);
});

}  // namespace
}  // namespace leadline::bindings
