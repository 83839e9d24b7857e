// Theil-Sen for series of middle length. A sample puts one wall of the dual near the wanted slopes,
// and only the lines that stand near each other on it are paired: about n^1.5 keys, in vector code.
//
// Invariant: each pair left out has a slope outside a range that holds the wanted ranks. Its side
// of that range follows from the number of crossings to the left of the wall.
// Ties: any pair with the wanted slope may be returned.
#pragma once

#include <optional>

#include "regression/theil_sen.hpp"
#include "regression/trends/key_selector.hpp"

namespace leadline::trends {

// Returns nothing if the series is better left to the slab, or the sample has misled.
// Requires two distinct x.
std::optional<SenPairs> sen_pairs_in_band(const DualLines& lines,
                                          std::optional<double> normal_quantile,
                                          KeySelector& selector);

}  // namespace leadline::trends
