// The LMS line: the middle of the thinnest strip that holds h points.
//
// In the dual, that strip is the shortest vertical segment across h lines. Its length changes
// linearly until an end passes a vertex, so the leftmost of the shortest has an end on one. The
// sweeps try both segments at every vertex: in O(n²) time by the guided topological sweep
// (Edelsbrunner and Souvaine 1990), and O(n² log n) by the plane sweep (Souvaine and Steele 1987),
// with O(n) memory. For branch and bound, see slab_search.hpp.
//
// Ties: the least slope, then the least intercept. But if h points with one x are optimal, so is
// every slope, and the fit takes the lower median of the slopes of pairs.
#pragma once

#include "regression/lms.hpp"

namespace leadline::lms {

// In stored units, and without its lower bound.
LmsFit fit_line(const Table& table, Index h, LmsMethod method, double epsilon);

}  // namespace leadline::lms
