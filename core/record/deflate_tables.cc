#include "tensorwire/record/deflate_tables.h"

#include "tensorwire/base/simd.h"

namespace tensorwire {
namespace {

// An entry of a table is 0 where the loop must stop. Else its bytes are, from the lowest:
//   0     how many bits the symbol takes, with its extra bits
//   1     how many its word takes, or kLiteral
//   2, 3  the literal, or the base of the length or distance
constexpr uint32_t kLiteral = 1 << 15;

uint32_t RangeEntry(CodedRange range, uint32_t length) {
  return range.base << 16 | length << 8 | (length + range.extra_bits);
}

uint32_t LiteralEntry(uint32_t symbol, uint32_t length) {
  if (symbol < kEndOfBlock) return symbol << 16 | kLiteral | length;
  if (symbol == kEndOfBlock || symbol >= kLengthSymbolsEnd) return 0;
  return RangeEntry(LengthsOf(symbol), length);
}

uint32_t DistanceEntry(uint32_t symbol, uint32_t length) {
  return symbol < kDistanceSymbolsEnd ? RangeEntry(DistancesOf(symbol), length) : 0;
}

// Words are stored from their highest bit, so as indices they count up from the left.
uint32_t NextWord(uint32_t word, uint32_t length) {
  const uint32_t last_zero = std::bit_floor(~word & ((1U << length) - 1));
  return (word & (last_zero - 1)) | last_zero;
}

// The table for one more bit is two copies of the table so far, with the words of that length
// added.
[[gnu::noinline]] void Fill(std::span<uint32_t> table, const HuffmanCode& code,
                            uint32_t (*entry_of)(uint32_t symbol, uint32_t length)) {
  const uint16_t* symbol = code.symbols();
  uint32_t word = 0;
  table[0] = 0;
  for (uint32_t length = 1, half = 1; half < table.size(); ++length, half *= 2) {
    std::memcpy(&table[half], table.data(), half * sizeof(uint32_t));
    for (uint32_t left = code.CountOfLength(length); left > 0; --left) {
      table[word] = entry_of(*symbol++, length);
      word = NextWord(word, length);
    }
  }
}

// The length or distance, given bits that begin with the entry's word.
[[gnu::always_inline]] inline uint32_t ValueOf(uint32_t entry, uint64_t bits) {
  const uint32_t own_bits = static_cast<uint32_t>(bits) & ~(UINT32_MAX << (entry & 31));
  return (entry >> 16) + (own_bits >> (entry >> 8 & 31));
}

// May write up to two vectors past the match.
[[gnu::always_inline]] inline void CopyMatch(uint8_t* to, uint32_t length, uint32_t distance) {
  using simd::kWidth;
  const uint8_t* from = to - distance;
  const uint8_t* const end = to + length;
  if (distance >= kWidth) [[likely]] {
#pragma GCC unroll 1
    do {
      Store(to, Load<simd::Vector>(from));
      Store(to + kWidth, Load<simd::Vector>(from + kWidth));
      from += 2 * kWidth;
    } while ((to += 2 * kWidth) < end);
    return;
  }
  // The match repeats its own bytes. Each copy doubles how many are right.
#pragma GCC unroll 1
  for (; to < end && distance < kWidth; to += distance, distance *= 2)
    Store(to, Load<simd::Vector>(from));
#pragma GCC unroll 1
  for (; to < end; to += kWidth) Store(to, Load<simd::Vector>(to - distance));
}

}  // namespace

void DeflateTables::Assign(const BlockCodes& codes) {
  Fill(literals_, codes.literals, LiteralEntry);
  Fill(distances_, codes.distances, DistanceEntry);
}

// It calls nothing, so that V8 keeps the loop in registers.
[[gnu::noinline]] uint8_t* DeflateTables::Decode(BitReader& in, const uint8_t* begin, uint8_t* out,
                                                 const uint8_t* full) const {
  constexpr size_t kReadAhead = 3 * sizeof(uint64_t);
  if (in.position / 8 + kReadAhead >= in.bytes.size()) return out;
  const uint8_t* at = &in.bytes[in.position / 8];
  const uint8_t* const last = in.bytes.data() + in.bytes.size() - kReadAhead;

  uint64_t bits = 0;
  uint32_t count = 0;  // Its low six bits say how many of the bits before `at` are still unread.
  const auto refill = [&] {
    bits |= Load<uint64_t>(at) << (count & 63);
    at += 7 - (count >> 3 & 7);
    count |= 56;
  };
  const auto drop = [&](uint32_t entry) {
    bits >>= entry & 63;
    count -= entry;
  };
  uint32_t entry = 0;
  const auto look_up = [&] { entry = literals_[bits % literals_.size()]; };
  const auto take_literal = [&] {
    if ((entry & kLiteral) == 0) return false;
    *out++ = static_cast<uint8_t>(entry >> 16);
    drop(entry);
    look_up();
    return true;
  };

  refill();
  drop(in.position % 8);
  look_up();
  // A refill covers four literals or one match, and the lookup after them.
  while (at < last && out < full) {
    refill();
    if (take_literal()) {
      // NOLINTNEXTLINE(misc-redundant-expression): each call takes the next.
      if (take_literal() && take_literal() && take_literal()) continue;
      refill();
    }
    const uint64_t rest = bits >> (entry & 63);
    const uint32_t distance_entry = distances_[rest % distances_.size()];
    const uint32_t length = ValueOf(entry, bits);
    const uint32_t distance = ValueOf(distance_entry, rest);
    if (entry == 0 || distance - 1 >= static_cast<size_t>(out - begin)) break;
    bits = rest;
    count -= entry;
    drop(distance_entry);
    look_up();
    CopyMatch(out, length, distance);
    out += length;
  }
  in.position = uint64_t{8} * (at - in.bytes.data()) - (count & 63);
  return out;
}

}  // namespace tensorwire
