// The mean and standard deviation of int64s or floats, from sums that are exact. So they are the
// same in any order and any division of the values, and lose nothing to a large mean.

#pragma once

#include <cstdint>
#include <span>

namespace tensorwire {

class Moments {
 public:
  void Add(int64_t value);
  void Add(std::span<const int64_t> values);
  // It must be finite.
  void Add(float value);
  void Merge(const Moments& other);

  uint64_t count() const { return count_; }
  double Sum() const;
  double Mean() const { return Sum() / static_cast<double>(count_); }
  // Of uint64s, each of which was added as its difference from 2^63.
  double UnsignedMean() const;
  // Of the population.
  double Deviation() const;

 private:
  // Sums are in fixed point, as digits of 32 bits, each in 64 so that carrying can wait. The lowest
  // digit of a sum counts 2^-160, below the least float; that of a sum of squares, 2^-320.
  static constexpr int kFractionDigits = 5;
  static constexpr int kSumDigits = 12;

  void Count();
  void Carry();

  uint64_t count_ = 0;
  int64_t sum_[kSumDigits] = {};
  int64_t squares_[2 * kSumDigits] = {};
};

}  // namespace tensorwire
