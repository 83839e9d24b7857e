#include "exact/rational.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace leadline {

Rational::Rational(Integer numerator, Integer denominator)
    : numerator_(std::move(numerator)), denominator_(std::move(denominator)) {
  if (denominator_.sign() == 0) throw std::domain_error("a fraction has the denominator 0");
  if (denominator_ == 1) return;
  const Integer common = gcd(numerator_, denominator_) * denominator_.sign();
  if (common == 1) return;
  numerator_ /= common;
  denominator_ /= common;
}

Rational::Rational(const Dyadic& value) : Rational() {
  if (value.mantissa.sign() == 0) return;
  const int zeros = value.mantissa.trailing_zeros();
  const int exponent = value.exponent + zeros;
  numerator_ = value.mantissa >> zeros << std::max(exponent, 0);
  denominator_ = Integer(1) << std::max(-exponent, 0);
}

Rational Rational::power(int base, int exponent) {
  Rational result = pow(Integer(base), std::abs(exponent));
  if (exponent < 0) std::swap(result.numerator_, result.denominator_);
  return result;
}

Rational Rational::operator-() const {
  Rational result = *this;
  result.numerator_ = -numerator_;
  return result;
}

Rational operator+(const Rational& a, const Rational& b) {
  if (a.sign() == 0) return b;
  if (b.sign() == 0) return a;
  if (a.denominator_ == b.denominator_) return {a.numerator_ + b.numerator_, a.denominator_};
  return {a.numerator_ * b.denominator_ + b.numerator_ * a.denominator_,
          a.denominator_ * b.denominator_};
}

Rational operator*(const Rational& a, const Rational& b) {
  return {a.numerator_ * b.numerator_, a.denominator_ * b.denominator_};
}

Rational operator/(const Rational& a, const Rational& b) {
  return {a.numerator_ * b.denominator_, a.denominator_ * b.numerator_};
}

std::strong_ordering operator<=>(const Rational& a, const Rational& b) {
  return a.numerator_ * b.denominator_ <=> b.numerator_ * a.denominator_;
}

}  // namespace leadline
