#pragma once

#include <compare>
#include <concepts>
#include <utility>

#include "exact/dyadic.hpp"
#include "exact/integer.hpp"

namespace leadline {

// A fraction in lowest terms. Each operation costs a gcd: use it for results, not in inner loops.
class Rational {
 public:
  Rational(Integer whole = 0) : numerator_(std::move(whole)), denominator_(1) {}
  template <std::integral T>
  Rational(T whole) : Rational(Integer(whole)) {}
  Rational(Integer numerator, Integer denominator);
  Rational(const Dyadic& value);

  static Rational of(double value) { return Dyadic::of(value); }
  static Rational power(int base, int exponent);

  const Integer& numerator() const { return numerator_; }
  const Integer& denominator() const { return denominator_; }  // positive
  int sign() const { return numerator_.sign(); }

  Rational operator-() const;
  Rational& operator+=(const Rational& other) { return *this = *this + other; }
  Rational& operator-=(const Rational& other) { return *this = *this - other; }
  Rational& operator*=(const Rational& other) { return *this = *this * other; }
  Rational& operator/=(const Rational& other) { return *this = *this / other; }

  friend Rational operator+(const Rational& a, const Rational& b);
  friend Rational operator-(const Rational& a, const Rational& b) { return a + -b; }
  friend Rational operator*(const Rational& a, const Rational& b);
  friend Rational operator/(const Rational& a, const Rational& b);
  friend std::strong_ordering operator<=>(const Rational& a, const Rational& b);
  friend bool operator==(const Rational& a, const Rational& b) = default;

 private:
  Integer numerator_;
  Integer denominator_;
};

inline Rational abs(const Rational& a) { return a.sign() < 0 ? -a : a; }

inline double nearest_double(const Rational& value) {
  return nearest_double(value.numerator(), value.denominator());
}

}  // namespace leadline
