#include "tensorwire/record/deflate_codes.h"

#include <algorithm>

namespace tensorwire {
namespace {

// Fills `lengths`, which are stored with runs shortened and in a Huffman code of their own.
const char* ReadLengths(BitReader& in, std::span<uint8_t> lengths, uint32_t stated_symbols) {
  constexpr uint8_t kOrder[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  constexpr uint32_t kRepeatLast = 16, kFewZeros = 17;
  uint8_t own_lengths[std::size(kOrder)] = {};
  for (uint32_t i = 0; i < stated_symbols; ++i) own_lengths[kOrder[i]] = in.Take(3);
  HuffmanCode code;
  if (!code.Assign(own_lengths, false)) return "invalid code lengths set";

  for (size_t at = 0; at < lengths.size();) {
    const uint32_t symbol = code.Read(in);
    if (symbol < kRepeatLast) {
      lengths[at++] = symbol;
      continue;
    }
    const uint32_t run = symbol == kRepeatLast ? 3 + in.Take(2)
                         : symbol == kFewZeros ? 3 + in.Take(3)
                                               : 11 + in.Take(7);
    if (run > lengths.size() - at || (symbol == kRepeatLast && at == 0))
      return "invalid bit length repeat";
    std::memset(&lengths[at], symbol == kRepeatLast ? lengths[at - 1] : 0, run);
    at += run;
  }
  return nullptr;
}

}  // namespace

bool HuffmanCode::Assign(Bytes lengths, bool may_be_trivial) {
  counts_ = {};
  for (const uint8_t length : lengths) ++counts_[length];

  std::array<uint16_t, kLongestWord + 1> next{};
  uint32_t used = 0;
  int free_words = 1;
  for (uint32_t length = 1; length <= kLongestWord; ++length) {
    free_words = 2 * free_words - counts_[length];
    if (free_words < 0) return false;
    next[length] = used;
    used += counts_[length];
  }
  for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
    if (lengths[symbol] != 0) symbols_[next[lengths[symbol]]++] = symbol;
  }
  return free_words == 0 || (may_be_trivial && used == counts_[1]);
}

uint32_t HuffmanCode::Read(BitReader& in) const {
  auto bits = static_cast<uint32_t>(in.Peek());
  uint32_t rank = 0;  // Among the words of this length, if it is one of them.
  uint32_t shorter = 0;
  for (uint32_t length = 1; length <= kLongestWord; ++length, bits >>= 1) {
    rank = 2 * rank + (bits & 1);
    if (rank < counts_[length]) {
      in.position += length;
      return symbols_[shorter + rank];
    }
    rank -= counts_[length];
    shorter += counts_[length];
  }
  ++in.position;  // Only a trivial code has gaps, and the first bit shows them.
  return kNoSymbol;
}

void BlockCodes::AssignFixed() {
  uint8_t lengths[HuffmanCode::kMostSymbols];
  for (size_t symbol = 0; symbol < std::size(lengths); ++symbol)
    lengths[symbol] = symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8;
  literals.Assign(lengths, false);
  std::fill_n(lengths, 32, 5);
  distances.Assign({lengths, 32}, false);
}

const char* BlockCodes::Read(BitReader& in) {
  const uint32_t literal_count = kEndOfBlock + 1 + in.Take(5);
  const uint32_t distance_count = 1 + in.Take(5);
  const uint32_t length_symbols = 4 + in.Take(4);
  if (literal_count > kLengthSymbolsEnd || distance_count > kDistanceSymbolsEnd)
    return "too many length or distance symbols";
  uint8_t room[kLengthSymbolsEnd + kDistanceSymbolsEnd] = {};
  const std::span lengths(room, literal_count + distance_count);
  if (const char* fault = ReadLengths(in, lengths, length_symbols)) return fault;
  if (lengths[kEndOfBlock] == 0) return "invalid code -- missing end-of-block";
  if (!literals.Assign(lengths.first(literal_count), true)) return "invalid literal/lengths set";
  if (!distances.Assign(lengths.last(distance_count), true)) return "invalid distances set";
  return nullptr;
}

}  // namespace tensorwire
