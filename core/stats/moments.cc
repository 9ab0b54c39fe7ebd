#include "tensorwire/stats/moments.h"

#include <bit>
#include <cmath>
#include <span>
#include <vector>

namespace tensorwire {
namespace {

using Digits = std::vector<int64_t>;
constexpr uint64_t kDigit = 0xFFFFFFFF;

// Adds `sign * value`, from the digit at `to` on.
void AddAt(int64_t* to, uint64_t value, int64_t sign = 1) {
  to[0] += sign * static_cast<int64_t>(value & kDigit);
  to[1] += sign * static_cast<int64_t>(value >> 32);
}

void AddSquare(int64_t* to, uint64_t value) {
  const uint64_t low = value & kDigit;
  const uint64_t high = value >> 32;
  AddAt(to, low * low);
  AddAt(to + 1, low * high, 2);
  AddAt(to + 2, high * high);
}

// Leaves each digit but the last, which has the sign, from 0 to 2^32 - 1.
void CarryAll(std::span<int64_t> digits) {
  for (size_t i = 0; i + 1 < digits.size(); ++i) {
    digits[i + 1] += digits[i] >> 32;
    digits[i] &= kDigit;
  }
}

// Returns the sign, and leaves the magnitude.
int TakeSign(Digits& digits) {
  CarryAll(digits);
  if (digits.back() >= 0) return 1;
  for (int64_t& digit : digits) digit = -digit;
  CarryAll(digits);
  return -1;
}

void AddProduct(const Digits& a, const Digits& b, int64_t sign, Digits& to) {
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j)
      AddAt(&to[i + j], static_cast<uint64_t>(a[i]) * b[j], sign);
  }
}

double ToDouble(const Digits& digits, int fraction_digits) {
  double value = 0;
  for (int i = 0; i < static_cast<int>(digits.size()); ++i)
    value += std::ldexp(static_cast<double>(digits[i]), 32 * (i - fraction_digits));
  return value;
}

}  // namespace

void Moments::Add(int64_t value) {
  const uint64_t size = value < 0 ? 0 - static_cast<uint64_t>(value) : value;
  AddAt(sum_ + kFractionDigits, size, value < 0 ? -1 : 1);
  AddSquare(squares_ + 2 * kFractionDigits, size);
  Count();
}

void Moments::Add(std::span<const int64_t> values) {
  for (const int64_t value : values) Add(value);
}

void Moments::Add(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t exponent = bits >> 23 & 0xFF;
  const uint64_t significand = (bits & 0x7FFFFF) | (exponent > 0 ? 0x800000 : 0);
  // Its lowest bit counts 2^(exponent - 150), or 2^-149 if it is subnormal.
  const uint32_t position = (exponent > 0 ? exponent : 1) + 32 * kFractionDigits - 150;
  AddAt(sum_ + position / 32, significand << position % 32, value < 0 ? -1 : 1);
  AddSquare(squares_ + position / 32 * 2, significand << position % 32);
  Count();
}

void Moments::Count() {
  if (++count_ % (1 << 28) == 0) Carry();
}

void Moments::Carry() {
  CarryAll(sum_);
  CarryAll(squares_);
}

void Moments::Merge(const Moments& other) {
  count_ += other.count_;
  for (int i = 0; i < kSumDigits; ++i) sum_[i] += other.sum_[i];
  for (int i = 0; i < 2 * kSumDigits; ++i) squares_[i] += other.squares_[i];
  Carry();
}

double Moments::Sum() const {
  Digits sum(std::begin(sum_), std::end(sum_));
  const int sign = TakeSign(sum);
  return sign * ToDouble(sum, kFractionDigits);
}

double Moments::UnsignedMean() const {
  Moments shifted = *this;
  shifted.sum_[kFractionDigits + 1] += static_cast<int64_t>(count_ % 2) << 31;
  shifted.sum_[kFractionDigits + 2] += static_cast<int64_t>(count_ / 2);
  return shifted.Mean();
}

// n^2 times the variance is n times the sum of squares, less the square of the sum.
double Moments::Deviation() const {
  Digits sum(std::begin(sum_), std::end(sum_));
  Digits squares(std::begin(squares_), std::end(squares_));
  TakeSign(sum);
  TakeSign(squares);
  Digits spread(squares.size() + 2);
  AddProduct(squares, {static_cast<int64_t>(count_ & kDigit), static_cast<int64_t>(count_ >> 32)},
             1, spread);
  AddProduct(sum, sum, -1, spread);
  TakeSign(spread);
  return std::sqrt(ToDouble(spread, 2 * kFractionDigits)) / static_cast<double>(count_);
}

}  // namespace tensorwire
