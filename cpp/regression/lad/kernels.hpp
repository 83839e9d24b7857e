// The vector loops of a proposal.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regression/lad/noise.hpp"
#include "support/dispatch.hpp"

namespace leadline::lad {

// Values to fit, with enough noise to break their ties in doubles.
struct Response {
  const double* values;
  double center;
  double amplitude;

  double operator[](std::size_t row) const {
    return (values[row] - center) + amplitude * Noise{}[row];
  }
};

// Turns the fitted values of the rows from `begin` on into their residuals.
template <Isa>
void subtract_from_response(Response response, std::size_t begin, std::size_t count,
                            double* values);

// Gives each row the sign of its residual as its side, or 0 if |residual| <= reach * length.
// Replaces each residual by the slope of the loss on that side, or by 0.
template <Isa>
void assign_sides(double* residuals, const double* squared_lengths, std::size_t count, double reach,
                  double quantile, std::int8_t* sides);

// Whether any residual has the opposite sign to its side.
template <Isa>
bool any_on_wrong_side(const double* residuals, const std::int8_t* sides, std::size_t count);

}  // namespace leadline::lad
