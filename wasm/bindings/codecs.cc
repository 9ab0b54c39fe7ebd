// Decompression and a checksum, for the containers that the host reads: Arrow IPC, Parquet and
// text.

#include "boundary.h"
#include "tensorwire/record/frame_codec.h"
#include "tensorwire/record/inflater.h"
#include "tensorwire/record/stream_wrapper.h"

namespace tensorwire::js {
namespace {

constexpr int kGzip = 2;  // After the numbers of FrameCodec.

class FrameDecoder {
 public:
  explicit FrameDecoder(int codec)
      : decompressor_(codec == kGzip ? std::make_unique<Inflater>(Compression::kGzip)
                                     : MakeFrameDecompressor(static_cast<FrameCodec>(codec))) {}

  // Once Next has used up what came before.
  void Add(const val& bytes, bool is_last) {
    input_ = BufferFrom(bytes);
    rest_ = input_.bytes();
    is_last_ = is_last;
  }

  // About so many bytes. None if it needs more input.
  val Next(size_t wanted) {
    ByteBuffer out;
    const Status status = decompressor_->Decompress(rest_, is_last_, wanted, out);
    return status.ok() ? ToJs(out.Finish()) : ToJs(status);
  }

 private:
  std::unique_ptr<Decompressor> decompressor_;
  Buffer input_;
  Bytes rest_;
  bool is_last_ = false;
};

uint32_t Crc32(const val& bytes) { return GzipCrc(0, BufferFrom(bytes).bytes()); }

}  // namespace

EMSCRIPTEN_BINDINGS(codecs) {
  emscripten::class_<FrameDecoder>("FrameDecoder")
      .constructor<int>()
      .function("add", &FrameDecoder::Add)
      .function("next", &FrameDecoder::Next);
  emscripten::function("crc32", &Crc32);
}

}  // namespace tensorwire::js
