#include "tensorwire/record/crc32c.h"

#if defined(__SSE4_2__)
#include <nmmintrin.h>
#define TW_CRC32C_WORD _mm_crc32_u64
#elif defined(__ARM_FEATURE_CRC32)
#include <arm_acle.h>
#define TW_CRC32C_WORD __crc32cd
#endif

#include <array>

#include "tensorwire/record/crc_fold.h"

namespace tensorwire {
namespace {

// Table k says what a byte adds to the register when k more bytes follow it.
using Tables = std::array<std::array<uint32_t, 256>, 16>;

[[gnu::cold, gnu::noinline]] Tables MakeTables() {
  Tables tables{};
  for (size_t value = 0; value < 256; ++value) {
    const auto byte = static_cast<uint8_t>(value);
    tables[0][value] = Crc32cByBits(0, {&byte, 1});
  }
  for (size_t k = 1; k < tables.size(); ++k) {
    for (size_t value = 0; value < 256; ++value) {
      tables[k][value] = tables[0][tables[k - 1][value] & 0xFF] ^ tables[k - 1][value] >> 8;
    }
  }
  return tables;
}

uint32_t Word(const Tables& tables, uint32_t word, size_t following) {
  return tables[following + 3][word & 0xFF] ^ tables[following + 2][word >> 8 & 0xFF] ^
         tables[following + 1][word >> 16 & 0xFF] ^ tables[following][word >> 24];
}

}  // namespace

uint32_t Crc32cByBits(uint32_t state, Bytes bytes) {
  for (const uint8_t byte : bytes) {
    state ^= byte;
    for (int bit = 0; bit < 8; ++bit)
      state = state >> 1 ^ ((state & 1) != 0 ? kCrc32cPolynomial : 0);
  }
  return state;
}

uint32_t Crc32cByTables(uint32_t state, Bytes bytes) {
  static const Tables kTables = MakeTables();
  const uint8_t* at = bytes.data();
  size_t left = bytes.size();
  for (; left >= 16; at += 16, left -= 16) {
    state = Word(kTables, Load<uint32_t>(at + 12), 0) ^ Word(kTables, Load<uint32_t>(at + 8), 4) ^
            Word(kTables, Load<uint32_t>(at + 4), 8) ^
            Word(kTables, Load<uint32_t>(at) ^ state, 12);
  }
  for (; left >= 4; at += 4, left -= 4) state = Word(kTables, Load<uint32_t>(at) ^ state, 0);
  for (; left > 0; ++at, --left) state = kTables[0][(state ^ *at) & 0xFF] ^ state >> 8;
  return state;
}

uint32_t Crc32cByFolding(uint32_t state, Bytes bytes) {
  return FoldCrc<299, 142, 134, 62, 21>(state, bytes, Crc32cByTables);
}

uint32_t Crc32c(Bytes bytes) {
#ifdef TW_CRC32C_WORD
  uint64_t state = kCrc32cStart;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    state = TW_CRC32C_WORD(state, Load<uint64_t>(bytes.data()));
  }
  return ~Crc32cByTables(static_cast<uint32_t>(state), bytes);
#else
  constexpr size_t kWorthFolding = 8 << 10;
  return ~(bytes.size() < kWorthFolding ? Crc32cByTables(kCrc32cStart, bytes)
                                        : Crc32cByFolding(kCrc32cStart, bytes));
#endif
}

}  // namespace tensorwire
