// The Huffman codes of a DEFLATE block, and what their symbols mean (RFC 1951, section 3.2).

#pragma once

#include <array>

#include "tensorwire/record/bit_reader.h"

namespace tensorwire {

inline constexpr uint32_t kDeflateWindow = 32 << 10;
inline constexpr uint32_t kLongestMatch = 258;
inline constexpr uint32_t kEndOfBlock = 256;  // Below it are the literals, and above it lengths.
inline constexpr uint32_t kLengthSymbolsEnd = 286;
inline constexpr uint32_t kDistanceSymbolsEnd = 30;

// A length or a distance is `base` plus the next `extra_bits` bits.
struct CodedRange {
  uint32_t base;
  uint32_t extra_bits;
};

constexpr CodedRange LengthsOf(uint32_t symbol) {
  if (symbol == kLengthSymbolsEnd - 1) return {kLongestMatch, 0};
  const uint32_t rank = symbol - (kEndOfBlock + 1);
  if (rank < 4) return {3 + rank, 0};
  return {3 + ((4 + rank % 4) << (rank / 4 - 1)), rank / 4 - 1};
}

constexpr CodedRange DistancesOf(uint32_t symbol) {
  if (symbol < 2) return {1 + symbol, 0};
  return {1 + ((2 + symbol % 2) << (symbol / 2 - 1)), symbol / 2 - 1};
}

// A canonical code: its words are dealt out in order of their lengths, and then of their symbols.
class HuffmanCode {
 public:
  static constexpr uint32_t kLongestWord = 15;
  static constexpr uint32_t kMostSymbols = 288;
  static constexpr uint32_t kNoSymbol = kMostSymbols;

  // From the length of each symbol's word, which is 0 for an unused symbol. False unless any bits
  // begin with exactly one word; but `may_be_trivial` allows no word at all, or one of one bit.
  bool Assign(Bytes lengths, bool may_be_trivial);
  // A bit at a time.
  uint32_t Read(BitReader& in) const;

  uint32_t CountOfLength(uint32_t length) const { return counts_[length]; }
  // In the order of their words.
  const uint16_t* symbols() const { return symbols_.data(); }

 private:
  std::array<uint16_t, kLongestWord + 1> counts_{};
  std::array<uint16_t, kMostSymbols> symbols_{};
};

struct BlockCodes {
  void AssignFixed();
  // Reads the codes that begin a dynamic block. Returns what is wrong with them, if anything.
  const char* Read(BitReader& in);

  HuffmanCode literals;  // With the lengths and the end of the block.
  HuffmanCode distances;
};

}  // namespace tensorwire
