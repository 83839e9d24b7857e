// The repeated median (Siegel 1982), by randomized narrowing of a slab of the dual (Matoušek, Mount
// and Netanyahu 1998). A row's median slope is the median crossing on its dual line.
//
// A round takes O(n log n) time, and memory is O(n). It samples crossings on a sample of lines,
// and cuts on both sides of the median of their medians. That narrows the slab by a power of n
// wherever the samples tell the lines apart, so that a few rounds suffice. After a round that does
// not, the next cuts at the true median of a random line, as quickselect would: this bounds the
// expected time on any input by O(n log² n).
//
// Invariant: a line that may still hold the answer is either *pending*, with both of its middle
// crossings inside the slab, or *known*: they have been found, since a wall came between them.
// Ties: pairs with equal x have no slope. Medians that equal a wall are counted, and never listed.
#pragma once

#include <array>

#include "regression/linear_fit.hpp"
#include "regression/mean_slope.hpp"

namespace leadline {

// The middle pairs of the lower middle line, then those of the upper one. Their mean slope is the
// repeated median. A pair may be replaced by another of the same slope.
using RepeatedPairs = std::array<Pair, 4>;

RepeatedPairs repeated_median_pairs(const DualLines& lines);

// The table holds x, then y. The intercept is the median of y - slope x.
LinearFit repeated_median(const Table& table);

}  // namespace leadline
