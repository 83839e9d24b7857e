#include "regression/depth/line_depth.hpp"

#include <utility>

#include "regression/depth/observations.hpp"
#include "support/job.hpp"

namespace leadline {
namespace {

Forms rows_of(const Plane& points) {
  std::vector<Numbers> columns;
  columns.emplace_back(std::vector<double>(points.size(), 1));
  columns.push_back(points.x());
  columns.push_back(points.y());
  return Forms(std::move(columns));
}

}  // namespace

LineDepth::LineDepth(const Plane& points)
    : forms_(rows_of(points)), stops_((points.size() + kRowsInWord - 1) / kRowsInWord) {
  interruptible_for(points.size(), [&](std::size_t i) {
    const bool is_last = i + 1 == points.size() || points.x().difference(i + 1, i) != 0;
    stops_[i / kRowsInWord] |= RowBits{is_last} << i % kRowsInWord;
  });
}

Index LineDepth::count(const LinearFit& line) const {
  const Signs signs = forms_.signs(ray_of({line}));
  return dispatch(
      [&]<Isa isa> { return detail::walk_signs<isa>(signs.data(), stops_.data(), forms_.size()); });
}

}  // namespace leadline
