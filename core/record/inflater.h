// Streaming decompression of gzip or zlib, through any number of joined streams.

#pragma once

#include "tensorwire/record/decompressor.h"
#include "tensorwire/record/deflate_decoder.h"
#include "tensorwire/record/stream_wrapper.h"

namespace tensorwire {

class Inflater : public Decompressor {
 public:
  explicit Inflater(Compression compression)
      : compression_(compression), header_(compression), trailer_(compression) {}

  // After a fault it goes on from the next gzip member.
  Status Decompress(Bytes& input, bool last, size_t wanted, ByteBuffer& out) override;
  std::optional<Buffer> SaveState() const override;
  void RestoreState(uint64_t stored_offset, Bytes state) override;

 private:
  enum class State : uint8_t { kBetweenStreams, kInHeader, kInBlocks, kInTrailer, kLost };

  bool FindMember(Bytes& input);
  void BeginStream();
  // These three return false if they need more input.
  Result<bool> ReadHeader(Bytes& input);
  Result<bool> ReadBlock(Bytes& input, size_t wanted, ByteBuffer& out);
  Result<bool> ReadTrailer(Bytes& input);
  Status Damaged(const char* cause) const;
  const char* name() const { return compression_ == Compression::kGzip ? "gzip" : "zlib"; }

  Compression compression_;
  State state_ = State::kBetweenStreams;
  StreamHeaderReader header_;
  DeflateDecoder decoder_;
  StreamTrailer trailer_;
  bool on_trial_ = false;  // A search found this member, and it has given nothing yet.
  bool first_ = true;
  bool is_between_blocks_ = false;
  bool saw_start_ = true;  // If not, the trailer covers what was skipped, and cannot be checked.
};

}  // namespace tensorwire
