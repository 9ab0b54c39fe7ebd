// Streaming decompression of gzip or zlib, through any number of joined streams.

#pragma once

#include <memory>

#include "tensorwire/base/buffer.h"
#include "tensorwire/record/record.h"

struct z_stream_s;

namespace tensorwire {

class Inflater {
 public:
  explicit Inflater(Compression compression);
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  // Appends at most `limit` bytes to `out`, fewer only if `input` is used up, and moves `input`
  // past what it read. `last` says that nothing follows `input`. On failure `out` has all that came
  // before the fault, and later calls go on from the next gzip member, if there is one.
  Status Inflate(Bytes& input, bool last, size_t limit, ByteBuffer& out);

  // How much of all its output is up to the end of a stream whose checksum was right.
  uint64_t checked() const { return checked_; }

 private:
  enum class State : uint8_t { kBetweenStreams, kInStream, kLost };

  bool FindMember(Bytes& input);
  Status Fault(Code code, const char* cause);

  Compression compression_;
  std::unique_ptr<z_stream_s> stream_;
  State state_ = State::kBetweenStreams;
  bool on_trial_ = false;  // In a member that a search found, and that may be a chance match.
  uint64_t produced_ = 0;
  uint64_t checked_ = 0;
  bool first_ = true;
};

// gzip's CRC-32 of more bytes, given that of those before them. Its plain twin is zlib's.
uint32_t GzipCrc(uint32_t crc, Bytes bytes);

}  // namespace tensorwire
