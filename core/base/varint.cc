#include "tensorwire/base/varint.h"

#include <array>

#include "tensorwire/base/simd.h"

namespace tensorwire {
namespace {

using simd::kWidth;
using simd::TopBits32;
using simd::Vector;

// How to decode the varints of one to four bytes that end within the next eight bytes: a shuffle
// that gives each, up to eight of them, a 32-bit lane. Indexed by the bytes' continuation bits.
struct alignas(64) Step {
  std::array<uint8_t, 2 * kWidth> shuffle;
  uint8_t values;  // Zero if the first varint is longer.
  uint8_t bytes;
};

[[gnu::cold, gnu::noinline]] std::array<Step, 256> MakeSteps() {
  std::array<Step, 256> steps{};
  for (uint32_t continues = 0; continues < steps.size(); ++continues) {
    Step& step = steps[continues];
    step.shuffle.fill(simd::kZeroLane);
    for (;;) {
      const int size = std::countr_one(continues >> step.bytes) + 1;
      if (size > 4 || step.bytes + size > 8) break;
      for (int i = 0; i < size; ++i) step.shuffle[4 * step.values + i] = step.bytes++;
      ++step.values;
    }
  }
  return steps;
}

// Turns four lanes of varint bytes into four int64 values.
void StoreLanes(Vector varints, int64_t* out) {
  using Lanes = uint32_t __attribute__((vector_size(16)));
  auto lanes = std::bit_cast<Lanes>(varints);
  lanes = (lanes & 0x007F007F) | (lanes & 0x7F007F00) >> 1;
  lanes = (lanes & 0x00003FFF) | (lanes & 0x3FFF0000) >> 2;
  auto* to = reinterpret_cast<uint8_t*>(out);
  Store(to, __builtin_shufflevector(lanes, Lanes{}, 0, 4, 1, 5));
  Store(to + kWidth, __builtin_shufflevector(lanes, Lanes{}, 2, 6, 3, 7));
}

// Turns one-byte varints into int64 values.
template <size_t... Pair>
void StoreWidened(Vector bytes, int64_t* out, std::index_sequence<Pair...> /*pairs*/) {
  constexpr int kZero = kWidth;
  (Store(reinterpret_cast<uint8_t*>(out + 2 * Pair),
         __builtin_shufflevector(bytes, Vector{}, 2 * Pair, kZero, kZero, kZero, kZero, kZero,
                                 kZero, kZero, 2 * Pair + 1, kZero, kZero, kZero, kZero, kZero,
                                 kZero, kZero)),
   ...);
}

// Decodes one valid varint of any size, and returns the size.
size_t DecodeOne(const uint8_t* at, int64_t* out) {
  const auto word = Load<uint64_t>(at);
  if (const uint64_t ends = ~word & 0x8080808080808080; ends != 0) {
    *out = static_cast<int64_t>(SqueezeVarint(word & (ends ^ (ends - 1))));
    return std::countr_zero(ends) / 8 + 1;
  }
  const uint64_t tenth = at[8] >> 7;
  const uint64_t top = (at[8] & 0x7F) | (at[9] & tenth) << 7;
  *out = static_cast<int64_t>(SqueezeVarint(word) | top << 56);
  return 9 + tenth;
}

// For a value below 2^28, with no branch on its size, which in a list of tokens cannot be
// predicted.
uint8_t* WriteShortVarint(uint32_t word, uint8_t* to) {
  word = (word & 0x3FFF) | (word & 0x0FFFC000) << 2;
  word = (word & 0x007F007F) | (word & 0x3F803F80) << 1;
  const uint32_t top = 31 - std::countl_zero(word | 1);
  Store(to, word | (0x80808080 & ((1U << top) - 1)));
  return to + top / 8 + 1;
}

}  // namespace

std::optional<size_t> CountVarints(PaddedBytes run) {
  if (!run.empty() && run.back() >= 0x80) return std::nullopt;
  size_t count = run.size();
  uint64_t continues = 0;  // The top 32 bits are for the latest 32 bytes.
  uint64_t too_long = 0;
  for (size_t at = 0; at < run.size(); at += 2 * kWidth) {
    uint32_t latest = TopBits32(run.data() + at);
    if (run.size() - at < 2 * kWidth) latest &= simd::LowBits(run.size() - at);
    if ((latest | continues >> 32) == 0) continue;
    count -= std::popcount(latest);
    continues = continues >> 32 | uint64_t{latest} << 32;
    const uint64_t two = continues & continues >> 1;
    const uint64_t four = two & two >> 2;
    too_long |= four & four >> 4 & two >> 8;  // Ten in a row.
  }
  return too_long == 0 ? std::optional(count) : std::nullopt;
}

void DecodeVarints(PaddedBytes run, int64_t* out) {
  static const std::array<Step, 256> kSteps = MakeSteps();
  for (const uint8_t *at = run.data(), *end = at + run.size(); at < end;) {
    __builtin_prefetch(out + 128, 1);
    uint32_t continues = TopBits32(at);
    if ((continues & 0xFFFF) == 0 && static_cast<size_t>(end - at) >= kWidth) {
      StoreWidened(Load<Vector>(at), out, std::make_index_sequence<kWidth / 2>());
      at += kWidth;
      out += kWidth;
      continue;
    }
    // One mask serves four steps, so that none of them waits for a load of the bytes before it.
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      const Step& step = kSteps[continues & 0xFF];
      if (step.values == 0) {
        // Long values, such as hashes, come in runs.
        size_t size = 0;
        do at += size = DecodeOne(at, out++);
        while (size > 3 && at < end);
        break;
      }
      const auto bytes = Load<Vector>(at);
      continues >>= step.bytes;
      at += step.bytes;
      int64_t* const to = std::exchange(out, out + step.values);
      const auto second_half = Load<Vector>(step.shuffle.data() + kWidth);
      StoreLanes(simd::Shuffle(bytes, Load<Vector>(step.shuffle.data())), to);
      StoreLanes(simd::Shuffle(bytes, second_half), to + 4);
      if (at >= end) return;
    }
  }
}

uint8_t* EncodeVarints(std::span<const uint64_t> values, uint8_t* to) {
  constexpr size_t kGroup = 8;
  const uint64_t* at = values.data();
  for (size_t groups = values.size() / kGroup; groups > 0; --groups, at += kGroup) {
    uint64_t all = 0;
    for (size_t i = 0; i < kGroup; ++i) all |= at[i];
    if (all < 0x80) {
      for (size_t i = 0; i < kGroup; ++i) *to++ = static_cast<uint8_t>(at[i]);
    } else if (all < 1 << 28) {
      for (size_t i = 0; i < kGroup; ++i) to = WriteShortVarint(static_cast<uint32_t>(at[i]), to);
    } else {
      for (size_t i = 0; i < kGroup; to += VarintSize(at[i++]))
        WritePaddedVarint(at[i], VarintSize(at[i]), to);
    }
  }
  for (const uint64_t value : values.last(values.size() % kGroup)) to = WriteVarint(value, to);
  return to;
}

bool DecodeVarintsPlain(Bytes run, ByteBuffer& out) {
  for (const uint8_t *at = run.data(), *end = at + run.size(); at != end;) {
    uint64_t value = 0;
    if (!ReadVarint(at, end, value)) return false;
    out.Push(value);
  }
  return true;
}

}  // namespace tensorwire
