// The distinct rows of a table, in coordinates that suit polytopes: they span the space, the
// origin is their median, and their usual spread is about 1.
//
// An exact point is a positive multiple of (1, coordinates). An affine form is a vector of the same
// length, whose dot product with the point has the sign of the form.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "exact/linear_algebra.hpp"
#include "exact/precise.hpp"
#include "geometry/polytopes/shear.hpp"

namespace leadline::polytopes {

using Point = std::vector<Rational>;

// A point in floats.
struct Spot {
  Spot() = default;
  explicit Spot(std::span<const Bounded> bounded);
  explicit Spot(const IntegerVector& point);

  std::vector<double> coordinates;
  double size = 1;   // at least 1, and at least every coordinate's magnitude
  double error = 0;  // in any one coordinate

  void assign(std::span<const Bounded> bounded);
};

class Chart {
 public:
  explicit Chart(const Table& rows);

  // That of the smallest flat that holds the rows.
  std::size_t dimension() const { return table_.size(); }
  std::size_t size() const { return weights_.size(); }
  std::size_t row_count() const { return site_of_row_.size(); }
  const std::vector<Index>& weights() const { return weights_; }
  const std::vector<Index>& site_of_row() const { return site_of_row_; }
  const std::vector<Index>& spanning_sites() const { return hull_.rows; }

  const Spot& spot(Index site) const { return spots_[site]; }
  IntegerVector exact(Index site) const;

  // Writes (1, coordinates).
  void write(Index site, Bounded* out) const;
  void write(Index site, Precise* out) const;

  // The sites before they are centred and scaled, and ways there and back.
  const Table& table() const { return table_; }
  Point to_table(const IntegerVector& point) const;
  IntegerVector form_along(const IntegerVector& table_direction) const;

  // Queries are in the stored units of all columns. One off the flat has no exact place.
  std::optional<IntegerVector> locate(const Queries& queries, std::size_t query) const;
  Spot spot(const Queries& queries, std::size_t query) const;

  // Each of the user's columns as an affine form in the coordinates.
  const std::vector<Point>& user_columns() const { return user_columns_; }
  Point to_user(const Point& coordinates) const;

  // Forms in the user's units, with the constant last: one of ours, and those that are 0 on the
  // flat.
  IntegerVector form_to_user(const IntegerVector& form) const;
  IntegerMatrix user_equations() const;

 private:
  // The coordinate is (value in table() - center) * 2^-exponent.
  struct Axis {
    explicit Axis(const Numbers& values);
    double center = 0;
    int exponent = 0;

    Rational unit() const { return Rational::power(2, exponent); }
    Bounded place(Bounded stored) const;
  };

  void place_sites();
  void express_user_columns();
  IntegerVector stored_form_to_user(const Point& form) const;

  AffineHull hull_;
  std::vector<Scale> scales_;
  Table table_;
  std::vector<Shear> shears_;
  std::vector<Axis> axes_;
  std::vector<Index> weights_;
  std::vector<Index> site_of_row_;
  std::vector<Spot> spots_;
  std::vector<Point> user_columns_;
};

Point coordinates_of(const IntegerVector& point);
IntegerVector homogeneous(Point coordinates);

}  // namespace leadline::polytopes
