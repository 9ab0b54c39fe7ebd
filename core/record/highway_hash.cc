#include "tensorwire/record/highway_hash.h"

#include "tensorwire/base/simd.h"

namespace tensorwire {
namespace {

using Words = uint64_t __attribute__((vector_size(16)));
using Halves = uint32_t __attribute__((vector_size(16)));

constexpr size_t kPacketSize = 32;
constexpr Words kKey = {0x2F696C6567656952, 0x0A7364726F636572};  // "Riegeli/records\n"

Words SwapHalves(Words words) {
  const auto halves = std::bit_cast<Halves>(words);
  return std::bit_cast<Words>(__builtin_shufflevector(halves, halves, 1, 0, 3, 2));
}

// The lower half of each word of `low`, times the upper half of that of `high`.
Words MultiplyHalves(Words low, Words high) {
#if defined(__wasm_simd128__)
  const auto [a, b] = std::pair(std::bit_cast<v128_t>(low), std::bit_cast<v128_t>(high));
  return std::bit_cast<Words>(wasm_u64x2_extmul_low_u32x4(wasm_i32x4_shuffle(a, a, 0, 2, 0, 2),
                                                          wasm_i32x4_shuffle(b, b, 1, 3, 1, 3)));
#elif defined(__SSE2__)
  return std::bit_cast<Words>(
      _mm_mul_epu32(std::bit_cast<__m128i>(low), std::bit_cast<__m128i>(high >> 32)));
#else
  return (low & UINT32_MAX) * (high >> 32);
#endif
}

// Spreads the best-mixed bytes of two products over both words.
Words Zip(Words words) {
  const auto bytes = std::bit_cast<simd::Vector>(words);
  return std::bit_cast<Words>(
      __builtin_shufflevector(bytes, bytes, 3, 12, 2, 5, 14, 1, 15, 0, 11, 4, 10, 13, 9, 6, 8, 7));
}

// The state is two of these, and each takes its half of every packet.
struct Lanes {
  Lanes(Words first, Words second)
      : products{first, second}, sums{first ^ kKey, second ^ SwapHalves(kKey)} {}

  [[gnu::always_inline]] void Add(Words input) {
    sums[1] += products[0] + input;
    products[0] ^= MultiplyHalves(sums[1], sums[0]);
    sums[0] += products[1];
    products[1] ^= MultiplyHalves(sums[0], sums[1]);
    sums[0] += Zip(sums[1]);
    sums[1] += Zip(sums[0]);
  }

  // Before a packet of only so many bytes, from 1 to 31.
  void AddSize(uint32_t size) {
    sums[0] += uint64_t{size} << 32 | size;
    const auto halves = std::bit_cast<Halves>(sums[1]);
    sums[1] = std::bit_cast<Words>(halves << size | halves >> (32 - size));
  }

  Words products[2];
  Words sums[2];
};

}  // namespace

uint64_t RiegeliHash(Bytes bytes) {
  Lanes low(Words{0xDBE6D5D5FE4CCE2F, 0xA4093822299F31D0},
            Words{0x3BD39E10CB0EF593, 0xC0ACF169B5F18A8C});
  Lanes high(Words{0x13198A2E03707344, 0x243F6A8885A308D3},
             Words{0xBE5466CF34E90C6C, 0x452821E638D01377});
  for (; bytes.size() >= kPacketSize; bytes = bytes.subspan(kPacketSize)) {
    low.Add(Load<Words>(bytes.data()));
    high.Add(Load<Words>(bytes.data() + sizeof(Words)));
  }
  if (const auto size = static_cast<uint32_t>(bytes.size()); size > 0) {
    uint8_t packet[kPacketSize] = {};
    const uint32_t whole = size & ~3U;
    Copy(bytes.first(whole), packet);
    if (size >= 16) {
      Store(packet + 28, Load<uint32_t>(&bytes[size - 4]));
    } else if (size > whole) {
      packet[16] = bytes[whole];
      packet[17] = bytes[whole + (size - whole) / 2];
      packet[18] = bytes.back();
    }
    low.AddSize(size);
    high.AddSize(size);
    low.Add(Load<Words>(packet));
    high.Add(Load<Words>(packet + sizeof(Words)));
  }
  for (int round = 0; round < 4; ++round) {
    const Words crossed = SwapHalves(low.sums[0]);
    low.Add(SwapHalves(high.sums[0]));
    high.Add(crossed);
  }
  return (low.sums[0] + low.sums[1] + low.products[0] + low.products[1])[0];
}

}  // namespace tensorwire
