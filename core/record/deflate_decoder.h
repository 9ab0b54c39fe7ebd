// Streaming decompression of one bare DEFLATE stream (RFC 1951). It accepts what zlib accepts,
// gives the same bytes before a fault, and uses zlib's names for faults. Tests and a fuzzer compare
// the two.

#pragma once

#include "tensorwire/base/buffer.h"
#include "tensorwire/record/deflate_tables.h"

namespace tensorwire {

class DeflateDecoder {
 public:
  enum class Stop : uint8_t { kFull, kNeedsInput, kEndOfBlock, kEndOfStream, kFault };

  // Begins a stream or, with what window() and used_bits() were at the end of a block, goes on with
  // one.
  void Begin(Bytes window = {}, uint8_t used_bits = 0);

  // Makes about `wanted` bytes at most, and moves `input` past the bytes that it is done with. A
  // symbol or a block's header is taken whole or not at all, so the rest must be given again.
  Stop Decode(Bytes& input, size_t wanted);
  // Of the last call.
  Bytes output() const { return buffer_.bytes().subspan(output_begin_); }
  const char* fault() const { return fault_; }

  // The latest output, as far back as a match can reach.
  Bytes window() const;
  // Of the first byte of the input that is left.
  uint8_t used_bits() const { return used_bits_; }

 private:
  enum class Place : uint8_t { kBeforeBlock, kInStoredBlock, kInCodedBlock, kAfterBlock };

  const char* ReadBlockHeader(BitReader& in);
  void CopyStored(BitReader& in, size_t full);
  const char* ReadSymbol(BitReader& in);

  ByteBuffer buffer_;  // Earlier output, and then that of the last call.
  size_t output_begin_ = 0;
  uint8_t used_bits_ = 0;
  Place place_ = Place::kBeforeBlock;
  bool is_last_block_ = false;
  bool has_fixed_codes_ = false;
  size_t stored_left_ = 0;
  const char* fault_ = nullptr;
  BlockCodes codes_;
  DeflateTables tables_;
};

}  // namespace tensorwire
