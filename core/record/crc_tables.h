// A reflected 32-bit CRC of any polynomial, by tables. They are made when first needed, since as
// data they would add 16 kB to the module.

#pragma once

#include <array>

#include "tensorwire/base/bytes.h"

namespace tensorwire {

// The definition, and the plain twin of the others. It moves the CRC register over `bytes`.
uint32_t CrcByBits(uint32_t polynomial, uint32_t state, Bytes bytes);

class CrcTables {
 public:
  explicit CrcTables(uint32_t polynomial);

  uint32_t Update(uint32_t state, Bytes bytes) const;

 private:
  uint32_t Word(uint32_t word, size_t following) const;

  // Table k says what a byte adds to the register when k more bytes follow it.
  std::array<std::array<uint32_t, 256>, 16> tables_{};
};

}  // namespace tensorwire
