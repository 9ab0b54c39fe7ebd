// CRC-32C, the checksum of TFRecord framing.

#pragma once

#include "tensorwire/base/bytes.h"

namespace tensorwire {

inline constexpr uint32_t kCrc32cPolynomial = 0x82F63B78;  // Reflected.
inline constexpr uint32_t kCrc32cStart = 0xFFFFFFFF;

// By the fastest means that the CPU has.
uint32_t Crc32c(Bytes bytes);

// These move the CRC register over `bytes`. The checksum is the last register, inverted.
uint32_t Crc32cByBits(uint32_t state, Bytes bytes);  // The definition, and the others' plain twin.
uint32_t Crc32cByTables(uint32_t state, Bytes bytes);
uint32_t Crc32cByFolding(uint32_t state, Bytes bytes);

// The register that `count` zero bytes turn into `state`.
constexpr uint32_t Crc32cRewind(uint32_t state, int count) {
  for (int bit = 0; bit < 8 * count; ++bit) {
    state = state >> 31 != 0 ? (state ^ kCrc32cPolynomial) << 1 | 1 : state << 1;
  }
  return state;
}

}  // namespace tensorwire
