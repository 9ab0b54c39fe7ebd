#include "tensorwire/record/crc32c.h"

#include <array>

#if defined(__SSE4_2__)
#include <nmmintrin.h>
#define TW_CRC32C_WORD _mm_crc32_u64
#elif defined(__ARM_FEATURE_CRC32)
#include <arm_acle.h>
#define TW_CRC32C_WORD __crc32cd
#endif

#include "tensorwire/record/crc_fold.h"
#include "tensorwire/record/crc_tables.h"

namespace tensorwire {

uint32_t Crc32cByBits(uint32_t state, Bytes bytes) {
  return CrcByBits(kCrc32cPolynomial, state, bytes);
}

uint32_t Crc32cByTables(uint32_t state, Bytes bytes) {
  static const CrcTables kTables(kCrc32cPolynomial);
  return kTables.Update(state, bytes);
}

// Fewer terms are quicker, but take a higher degree, which leaves more to the next method.
uint32_t Crc32cByFolding(uint32_t state, Bytes bytes) {
  return FoldCrc<5275, 4508, 2751>(state, bytes, [](uint32_t so_far, Bytes rest) {
    return FoldCrc<299, 142, 134, 62, 21>(so_far, rest, Crc32cByTables);
  });
}

#ifdef TW_CRC32C_WORD
namespace {

// The CRC instruction takes three cycles, but a CPU can begin one or more in each. So several runs
// of bytes are done at once. The register of each is then moved past the next run as if that were
// all zeros, which is linear, and so takes a table for each of its bytes.
template <size_t kRun>
uint32_t CrcByChains(uint32_t state, Bytes& bytes) {
  constexpr size_t kChains = 6;
  static const auto kPastARun = [] {
    std::array<std::array<uint32_t, 256>, 4> tables = {};
    const std::array<uint8_t, kRun> zeros = {};
    for (uint32_t i = 0; i < 4 * 256; ++i)
      tables[i / 256][i % 256] = Crc32cByTables(i % 256 << 8 * (i / 256), zeros);
    return tables;
  }();
  for (; bytes.size() >= kChains * kRun; bytes = bytes.subspan(kChains * kRun)) {
    uint64_t chains[kChains] = {state};
    for (size_t at = 0; at < kRun; at += 8) {
#pragma GCC unroll 6
      for (size_t i = 0; i < kChains; ++i)
        chains[i] = TW_CRC32C_WORD(chains[i], Load<uint64_t>(bytes.data() + i * kRun + at));
    }
    state = 0;
    for (const uint64_t chain : chains) {
      state = chain ^ kPastARun[0][state & 255] ^ kPastARun[1][state >> 8 & 255] ^
              kPastARun[2][state >> 16 & 255] ^ kPastARun[3][state >> 24];
    }
  }
  return state;
}

}  // namespace
#endif

uint32_t Crc32c(Bytes bytes) {
#ifdef TW_CRC32C_WORD
  uint64_t state = kCrc32cStart;
  constexpr size_t kWorthChains = 384;
  if (bytes.size() >= kWorthChains) state = CrcByChains<64>(CrcByChains<1024>(state, bytes), bytes);
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    state = TW_CRC32C_WORD(state, Load<uint64_t>(bytes.data()));
  }
  return ~(bytes.empty() ? static_cast<uint32_t>(state) : Crc32cByTables(state, bytes));
#else
  constexpr size_t kWorthFolding = 640;
  return ~(bytes.size() < kWorthFolding ? Crc32cByTables(kCrc32cStart, bytes)
                                        : Crc32cByFolding(kCrc32cStart, bytes));
#endif
}

}  // namespace tensorwire
