#include "tensorwire/record/crc32c.h"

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

uint32_t Crc32c(Bytes bytes) {
#ifdef TW_CRC32C_WORD
  uint64_t state = kCrc32cStart;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    state = TW_CRC32C_WORD(state, Load<uint64_t>(bytes.data()));
  }
  return ~Crc32cByTables(static_cast<uint32_t>(state), bytes);
#else
  constexpr size_t kWorthFolding = 640;
  return ~(bytes.size() < kWorthFolding ? Crc32cByTables(kCrc32cStart, bytes)
                                        : Crc32cByFolding(kCrc32cStart, bytes));
#endif
}

}  // namespace tensorwire
