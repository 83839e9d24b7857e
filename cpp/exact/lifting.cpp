#include "exact/lifting.hpp"

#include <cstdint>
#include <utility>

#include "support/job.hpp"

namespace leadline {
namespace {

using Digit = std::uint64_t;
using Digits = std::vector<Digit>;

// A Mersenne prime, so that a remainder takes a shift and an addition.
constexpr int kDigitBits = 61;
constexpr Digit kPrime = (Digit{1} << kDigitBits) - 1;

// Below so many equations, elimination is quicker.
constexpr std::size_t kFewEquations = 24;

// a * b + c, modulo the prime.
Digit multiply_add(Digit a, Digit b, Digit c) {
  const __uint128_t value = static_cast<__uint128_t>(a) * b + c;
  const Digit folded =
      (static_cast<Digit>(value) & kPrime) + static_cast<Digit>(value >> kDigitBits);
  return folded >= kPrime ? folded - kPrime : folded;
}

// By Fermat's little theorem.
Digit reciprocal(Digit value) {
  Digit result = 1;
  for (Digit exponent = kPrime - 2; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = multiply_add(result, value, 0);
    value = multiply_add(value, value, 0);
  }
  return result;
}

Digits last_digits(const IntegerVector& values) {
  Digits digits;
  for (const Integer& value : values) {
    const auto rest = static_cast<std::int64_t>((value % kPrime).low_bits());
    digits.push_back(rest < 0 ? rest + kPrime : rest);
  }
  return digits;
}

std::optional<std::vector<Digits>> modular_inverse(const IntegerMatrix& square) {
  const std::size_t size = square.size();
  std::vector<Digits> rows;
  for (std::size_t i = 0; i < size; ++i) {
    rows.push_back(last_digits(square[i]));
    rows[i].resize(2 * size);
    rows[i][size + i] = 1;
  }
  for (std::size_t k = 0; k < size; ++k) {
    checkpoint();
    std::size_t pivot = k;
    while (pivot < size && rows[pivot][k] == 0) ++pivot;
    if (pivot == size) return std::nullopt;
    std::swap(rows[k], rows[pivot]);
    const Digit scale = reciprocal(rows[k][k]);
    for (Digit& entry : rows[k]) entry = multiply_add(entry, scale, 0);
    for (std::size_t i = 0; i < size; ++i) {
      if (i == k || rows[i][k] == 0) continue;
      const Digit factor = kPrime - rows[i][k];
      for (std::size_t j = k; j < 2 * size; ++j) {
        rows[i][j] = multiply_add(factor, rows[k][j], rows[i][j]);
      }
    }
  }
  for (Digits& row : rows) row.erase(row.begin(), row.begin() + std::ssize(square));
  return rows;
}

// The denominator of the fraction congruent to `value` whose numerator is below 2^bits in
// magnitude, by Euclid's algorithm (Wang 1981).
Integer denominator_of(Integer value, Integer modulus, int bits) {
  Integer previous = 0;
  Integer current = 1;
  while (value.bit_width() > bits) {
    checkpoint();
    const Integer quotient = modulus / value;
    modulus = std::exchange(value, modulus - quotient * value);
    previous = std::exchange(current, previous - quotient * current);
  }
  return abs(current);
}

// The short fractions, over one denominator, that are congruent to the values.
Quotient<IntegerVector> as_fractions(const IntegerVector& values, const Integer& modulus) {
  const int bits = modulus.bit_width() / 2 - 1;
  Quotient<IntegerVector> fractions{{}, 1};
  const auto numerator_of = [&](const Integer& value) {
    const Integer rest = value * fractions.denominator % modulus;
    return rest << 1 > modulus ? rest - modulus : rest;
  };
  for (const Integer& value : values) {
    fractions.denominator *= denominator_of(abs(numerator_of(value)), modulus, bits);
    if (fractions.denominator.bit_width() > bits) break;
  }
  for (const Integer& value : values) fractions.numerators.push_back(numerator_of(value));
  return fractions;
}

bool solves(const Quotient<IntegerVector>& x, const IntegerMatrix& square,
            const IntegerVector& right) {
  for (std::size_t i = 0; i < square.size(); ++i) {
    if (dot(square[i], x.numerators) != right[i] * x.denominator) return false;
  }
  return true;
}

}  // namespace

bool is_surely_regular(const IntegerMatrix& square) { return modular_inverse(square).has_value(); }

std::optional<Quotient<IntegerVector>> solve_large(const IntegerMatrix& square,
                                                   const IntegerVector& right) {
  const std::size_t size = square.size();
  const auto inverse = size < kFewEquations ? std::nullopt : modular_inverse(square);
  if (!inverse) return solve(square, right);

  // Invariant: square * solution + modulus * rest = right.
  IntegerVector solution(size);
  IntegerVector rest = right;
  Integer modulus = 1;
  IntegerVector digits(size);
  for (std::size_t length = 1, next_try = 2;; ++length) {
    checkpoint();
    const Digits wanted = last_digits(rest);
    for (std::size_t i = 0; i < size; ++i) {
      Digit digit = 0;
      for (std::size_t j = 0; j < size; ++j)
        digit = multiply_add((*inverse)[i][j], wanted[j], digit);
      digits[i] = digit;
      solution[i] += modulus * digits[i];
    }
    for (std::size_t i = 0; i < size; ++i) rest[i] = (rest[i] - dot(square[i], digits)) / kPrime;
    modulus *= kPrime;

    if (length < next_try) continue;
    next_try += next_try / 2;
    Quotient<IntegerVector> guess = as_fractions(solution, modulus);
    if (solves(guess, square, right)) return guess;
  }
}

}  // namespace leadline
