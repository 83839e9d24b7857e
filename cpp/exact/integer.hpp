#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace leadline {

// An integer of any size: CGAL's, behind a wall that spares other files its compile time.
// Values of up to 128 bits need no allocation.
class Integer {
 public:
  Integer() : Integer(0) {}
  template <std::integral T>
  Integer(T value) : Integer(static_cast<__int128_t>(value)) {}
  Integer(__int128_t value);
  Integer(const Integer& other);
  Integer(Integer&& other) noexcept;
  Integer& operator=(const Integer& other);
  Integer& operator=(Integer&& other) noexcept;
  ~Integer();

  // The magnitude, least significant byte first.
  static Integer from_bytes(std::span<const unsigned char> bytes);
  std::vector<unsigned char> to_bytes() const;

  int sign() const;
  int bit_width() const;         // of the magnitude
  int trailing_zeros() const;    // requires a value other than 0
  __uint128_t low_bits() const;  // the value modulo 2^128

  Integer operator-() const;
  Integer& operator+=(const Integer& other);
  Integer& operator-=(const Integer& other);
  Integer& operator*=(const Integer& other) { return *this = *this * other; }
  Integer& operator/=(const Integer& other) { return *this = *this / other; }

  friend Integer operator+(const Integer& a, const Integer& b);
  friend Integer operator-(const Integer& a, const Integer& b);
  friend Integer operator*(const Integer& a, const Integer& b);
  friend Integer operator/(const Integer& a, const Integer& b);  // rounds toward 0
  friend Integer operator%(const Integer& a, const Integer& b);
  friend Integer operator<<(const Integer& a, int bits);
  friend Integer operator>>(const Integer& a, int bits);  // rounds down
  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b);
  friend bool operator==(const Integer& a, const Integer& b);
  friend Integer gcd(const Integer& a, const Integer& b);
  friend Integer pow(const Integer& base, unsigned exponent);

 private:
  struct Access;
  alignas(16) std::byte storage_[32];
};

Integer gcd(const Integer& a, const Integer& b);
Integer pow(const Integer& base, unsigned exponent);
inline Integer abs(const Integer& a) { return a.sign() < 0 ? -a : a; }
inline Integer lcm(const Integer& a, const Integer& b) { return a / gcd(a, b) * b; }

// The double nearest to numerator / denominator * 2^exponent. Requires denominator > 0.
double nearest_double(const Integer& numerator, const Integer& denominator, int exponent = 0);

}  // namespace leadline
