// Rough times for ruling out every halfspace lighter than `goal`. They steer the choice of method
// and the refusal of hopeless searches, and never an answer.
#pragma once

#include <algorithm>
#include <cmath>

namespace leadline::search {

// All are fitted to normal data. There the number of rows matters little at a given weight, except
// near the centre, where all directions are about equally good.
inline double seconds_by_boxes(double dimension, double rows, double goal) {
  const double typical = 3e-5 * std::pow(7, dimension - 6) * std::pow(goal, 0.9 + dimension / 10);
  const double central = 4e-6 * std::pow(goal, (dimension - 1) / 2);
  const double distance = std::max((rows / 2 - goal) / std::sqrt(rows * dimension), 1.0);
  return std::max(typical, central * std::pow(distance, -dimension));
}

inline double seconds_by_circuits(double dimension, double goal) {
  return (1e-5 + 1e-11 * std::pow(dimension, 6)) * std::pow(1.4 + dimension / 9, goal);
}

inline double seconds_to_prove(double dimension, double rows, double goal) {
  return std::min(seconds_by_boxes(dimension, rows, goal), seconds_by_circuits(dimension, goal));
}

// In three dimensions the centres of the boxes do as well.
inline double descent_steps(double dimension) {
  return dimension <= 3 ? 1 : std::min(3 * (dimension - 2) * (dimension - 2), 300.0);
}

inline double seconds_by_descent(double dimension, double rows) {
  return 2e-6 + descent_steps(dimension) * dimension * (2e-8 + 1e-10 * rows);
}

inline double seconds_by_pivot(double dimension, double rows) {
  return 1e-7 + dimension * (1e-9 * dimension + 5e-11 * rows);
}

}  // namespace leadline::search
