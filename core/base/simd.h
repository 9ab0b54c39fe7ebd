// Sixteen bytes at a time. The compiler's vector extension covers all but three operations on every
// CPU, so the native tests run the same kernels as WebAssembly does.

#pragma once

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <tmmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include "tensorwire/base/bytes.h"

namespace tensorwire::simd {

using Vector = int8_t __attribute__((vector_size(16)));
inline constexpr size_t kWidth = sizeof(Vector);

// Bit i of the result is the top bit of byte i.
inline uint32_t TopBits(Vector bytes) {
#if defined(__wasm_simd128__)
  return wasm_i8x16_bitmask(std::bit_cast<v128_t>(bytes));
#elif defined(__SSE2__)
  return _mm_movemask_epi8(std::bit_cast<__m128i>(bytes));
#elif defined(__aarch64__)
  // NEON has no such instruction. Each negative byte keeps its own bit, and each half is added up.
  const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const uint8x16_t bits = vandq_u8(vcltzq_s8(std::bit_cast<int8x16_t>(bytes)), weights);
  return vaddv_u8(vget_low_u8(bits)) | vaddv_u8(vget_high_u8(bits)) << 8;
#else
  uint32_t bits = 0;
  for (size_t i = 0; i < kWidth; ++i) bits |= static_cast<uint32_t>(bytes[i] < 0) << i;
  return bits;
#endif
}

inline uint32_t TopBits32(const uint8_t* bytes) {
  return TopBits(Load<Vector>(bytes)) | TopBits(Load<Vector>(bytes + kWidth)) << kWidth;
}

inline constexpr uint8_t kZeroLane = 0x80;

// Byte i of the result is bytes[lanes[i]], or zero where lanes[i] is kZeroLane.
inline Vector Shuffle(Vector bytes, Vector lanes) {
#if defined(__wasm_simd128__)
  return std::bit_cast<Vector>(
      wasm_i8x16_swizzle(std::bit_cast<v128_t>(bytes), std::bit_cast<v128_t>(lanes)));
#elif defined(__SSSE3__)
  return std::bit_cast<Vector>(
      _mm_shuffle_epi8(std::bit_cast<__m128i>(bytes), std::bit_cast<__m128i>(lanes)));
#elif defined(__aarch64__)
  return std::bit_cast<Vector>(
      vqtbl1q_u8(std::bit_cast<uint8x16_t>(bytes), std::bit_cast<uint8x16_t>(lanes)));
#else
  Vector result;
  for (size_t i = 0; i < kWidth; ++i) result[i] = bytes[lanes[i] & 15];
  return result & ~(lanes < 0);
#endif
}

inline bool IsZero(Vector bytes) {
#if defined(__wasm_simd128__)
  return !wasm_v128_any_true(std::bit_cast<v128_t>(bytes));
#elif defined(__aarch64__)
  return vmaxvq_u32(std::bit_cast<uint32x4_t>(bytes)) == 0;
#else
  return TopBits(bytes != 0) == 0;
#endif
}

// A mask of the lowest `count` bits, up to 32.
inline uint32_t LowBits(size_t count) { return static_cast<uint32_t>((uint64_t{1} << count) - 1); }

// Whether it fits a vector, and has only visible ASCII and spaces. Most strings do, and then need
// no call to IsUtf8 or IsPrintable.
[[gnu::always_inline]] inline bool IsShortAscii(PaddedBytes text) {
  const auto bytes = Load<Vector>(text.data());
  return text.size() <= kWidth &&
         (TopBits((bytes < ' ') | (bytes == 0x7F)) & LowBits(text.size())) == 0;
}

}  // namespace tensorwire::simd
