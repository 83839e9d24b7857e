// Exact linear algebra on small matrices, all by one fraction-free elimination (Bareiss 1968).
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "exact/column.hpp"

namespace leadline {

using IntegerVector = std::vector<Integer>;
using IntegerMatrix = std::vector<IntegerVector>;  // by rows

// The values times one positive number that makes them all whole: for the first two a power of 2.
// That keeps a direction, an equation, and the sign of a determinant of such rows.
IntegerVector to_integers(std::span<const Dyadic> values);
IntegerVector to_integers(std::span<const Scalar> values);
IntegerVector to_integers(std::span<const Rational> values);

// A positive multiple of (1, the stored values of the row).
IntegerVector homogeneous_row(std::span<const Column> table, std::size_t row);

// The values over their greatest common divisor.
IntegerVector primitive(IntegerVector values);

Integer dot(std::span<const Integer> a, std::span<const Integer> b);

// The reduced echelon form of rows that arrive one at a time, each in O(rank * width) operations.
//
// Invariant: reduced row k holds pivot() in pivot column k and 0 in the other pivot columns. Every
// entry is a minor of the input, so divisions are exact and sizes grow only linearly with the rank.
// The pivot rows, and as a set the pivot columns, are those independent of the ones before them.
class Echelon {
 public:
  explicit Echelon(std::size_t width) : width_(width) {}
  Echelon(std::size_t width, const IntegerMatrix& rows);

  // Whether the row raised the rank.
  bool add(std::span<const Integer> row);

  std::size_t rank() const { return reduced_.size(); }
  const std::vector<std::size_t>& pivot_rows() const { return pivot_rows_; }
  // One for each pivot row, so not always in increasing order.
  const std::vector<std::size_t>& pivot_columns() const { return pivot_columns_; }
  // The determinant of the pivot rows and columns, in those orders.
  const Integer& pivot() const { return pivot_; }
  const IntegerMatrix& reduced() const { return reduced_; }

  // The primitive vector orthogonal to all rows that is positive in the given column, which must
  // hold no pivot, and 0 in the other such columns.
  IntegerVector null_vector(std::size_t free_column) const;

  // Those for all free columns: a basis of the vectors orthogonal to all rows.
  IntegerMatrix null_space() const;

 private:
  std::size_t width_;
  std::size_t rows_seen_ = 0;
  Integer pivot_ = 1;
  IntegerMatrix reduced_;
  std::vector<std::size_t> pivot_rows_;
  std::vector<std::size_t> pivot_columns_;
};

Integer determinant(const IntegerMatrix& square);

// numerators / denominator, where the denominator is the absolute value of a determinant.
template <class Numerators>
struct Quotient {
  Numerators numerators;
  Integer denominator;
};

// The x with square * x = right, or nothing if the matrix is singular. Several right-hand sides
// are the columns of a matrix.
std::optional<Quotient<IntegerVector>> solve(const IntegerMatrix& square,
                                             const IntegerVector& right);
std::optional<Quotient<IntegerMatrix>> solve(const IntegerMatrix& square,
                                             const IntegerMatrix& right);

// Its numerators are the adjugate, times the sign of the determinant.
std::optional<Quotient<IntegerMatrix>> inverse(const IntegerMatrix& square);

// The smallest flat that holds all rows of a table, in stored units.
struct AffineHull {
  // Affinely independent rows that span it: one more than its dimension.
  std::vector<Index> rows;
  // The columns that are no affine function of earlier ones. They are coordinates on the flat.
  std::vector<std::size_t> columns;
  // For each other column, a primitive c with c[0] + Σ c[j + 1] * value j = 0 on all rows. Its last
  // term is that column's, and positive; the rest are in `columns`.
  IntegerMatrix equations;

  std::size_t dimension() const { return columns.size(); }
};

// Requires a row and a column. Reads each column only as far as the first row that shows it to be
// independent, so O(n d²) time at worst and nearly none on rows in general position.
AffineHull affine_hull(std::span<const Column> table);

}  // namespace leadline
