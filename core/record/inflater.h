// Streaming decompression of gzip or zlib, through any number of joined streams.

#pragma once

#include <memory>

#include "tensorwire/record/decompressor.h"
#include "tensorwire/record/record.h"

struct z_stream_s;

namespace tensorwire {

class Inflater : public Decompressor {
 public:
  explicit Inflater(Compression compression);
  ~Inflater() override;

  // After a fault it goes on from the next gzip member.
  Status Decompress(Bytes& input, bool last, size_t wanted, ByteBuffer& out) override;
  std::optional<Buffer> SaveState() const override;
  void RestoreState(Bytes state) override;

 private:
  enum class State : uint8_t { kBetweenStreams, kInStream, kLost };

  bool FindMember(Bytes& input);
  Status Fault(Code code, const char* cause);

  Compression compression_;
  std::unique_ptr<z_stream_s> stream_;
  State state_ = State::kBetweenStreams;
  bool on_trial_ = false;  // In a member that a search found, and that may be a chance match.
  bool first_ = true;
  bool is_between_blocks_ = false;
  uint8_t last_byte_ = 0;
  uint8_t trailer_left_ = 0;  // Of a stream that was entered in its middle.
};

// gzip's CRC-32 of more bytes, given that of those before them. Its plain twin is zlib's.
uint32_t GzipCrc(uint32_t crc, Bytes bytes);

}  // namespace tensorwire
