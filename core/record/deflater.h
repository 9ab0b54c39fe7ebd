// Compresses into one gzip member or zlib stream: as it comes, or in parts that threads can share.

#pragma once

#include <memory>

#include "tensorwire/record/stream_wrapper.h"

namespace tensorwire {

class BareDeflater;

class Deflater {
 public:
  explicit Deflater(Compression compression);
  ~Deflater();

  // The next bytes of the stream.
  Buffer Add(Bytes content, bool last);

 private:
  Bytes header_;  // Until it has been given out.
  StreamTrailer trailer_;
  std::unique_ptr<BareDeflater> bare_;
};

// Cuts content into parts for DeflateParts, the same ones however it arrives. Content that fits one
// part gives the bytes that Deflater gives.
class PartCutter {
 public:
  static constexpr size_t kPartSize = 1 << 20;

  explicit PartCutter(Compression compression)
      : header_(StreamHeader(compression)), trailer_(compression) {}

  // The parts that are now complete, if any.
  Buffer Add(Bytes content, bool last);

 private:
  void AppendPart(bool last, ByteBuffer& out);

  Bytes header_;
  StreamTrailer trailer_;
  ByteBuffer pending_;  // The window, which is the end of the last part; then what is in no part.
  size_t window_size_ = 0;
};

// The next bytes of the stream. It needs nothing but the parts, so any thread can make them.
Buffer DeflateParts(Bytes parts);

}  // namespace tensorwire
