// What gzip (RFC 1952) and zlib (RFC 1950) put before and after a DEFLATE stream.

#pragma once

#include "tensorwire/base/buffer.h"
#include "tensorwire/record/record.h"

namespace tensorwire {

// gzip's CRC-32 of more bytes, given that of those before them. Its plain twin is zlib's.
uint32_t GzipCrc(uint32_t crc, Bytes bytes);

// The one that TensorFlow writes: no name and no time.
Bytes StreamHeader(Compression compression);

// Reads any header from pieces of input.
class StreamHeaderReader {
 public:
  enum class Stop : uint8_t { kDone, kNeedsInput, kForeign, kFault };

  explicit StreamHeaderReader(Compression compression) : compression_(compression) {}

  // Moves `input` past what it has used. kForeign is a fault in the first two bytes.
  Stop Read(Bytes& input);
  const char* fault() const { return fault_; }

 private:
  Stop ReadZlib(Bytes& input);
  Stop ReadGzipStart(Bytes& input);
  Stop ReadGzipFields(Bytes& input);
  Stop Refuse(Bytes& input, Stop stop, const char* fault);
  void Take(Bytes& input, size_t size);

  Compression compression_;
  bool has_started_ = false;
  uint8_t fields_left_ = 0;  // gzip's flags.
  size_t to_skip_ = 0;
  uint32_t crc_ = 0;
  const char* fault_ = nullptr;
};

// The checksum of a stream's content and, for gzip, its size.
class StreamTrailer {
 public:
  explicit StreamTrailer(Compression compression);

  void Add(Bytes content);
  // Valid until the next Add.
  Bytes bytes() const { return AsBytes(std::span(words_, is_gzip_ ? 2 : 1)); }

 private:
  bool is_gzip_;
  uint32_t words_[2];
};

}  // namespace tensorwire
