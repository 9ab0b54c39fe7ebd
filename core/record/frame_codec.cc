#include "tensorwire/record/frame_codec.h"

#include <lz4frame.h>
#include <zstd.h>

namespace tensorwire {
namespace {

class FrameDecompressor : public Decompressor {
 public:
  explicit FrameDecompressor(FrameCodec codec) {
    if (codec == FrameCodec::kLz4) {
      LZ4F_createDecompressionContext(&lz4_, LZ4F_VERSION);
    } else {
      zstd_ = ZSTD_createDCtx();
      // As `zstd --long` needs, up to 1 GiB. By default it refuses a window above 128 MiB.
      ZSTD_DCtx_setParameter(zstd_, ZSTD_d_windowLogMax, 30);
    }
  }
  ~FrameDecompressor() override {
    ZSTD_freeDCtx(zstd_);
    LZ4F_freeDecompressionContext(lz4_);
  }

  Status Decompress(Bytes& input, bool last, size_t wanted, ByteBuffer& out) override {
    const char* name = lz4_ != nullptr ? "LZ4" : "zstd";
    for (size_t left = wanted; left > 0 && !has_failed_;) {
      size_t used = input.size();
      size_t made = left;
      const char* fault = Step(input.data(), used, out.Reserve(left), made);
      out.Resize(out.size() + made);
      input = input.subspan(used);
      produced_ += made;
      left -= made;
      if (!is_inside_frame_) checked_ = produced_;
      has_failed_ = fault != nullptr || (used + made == 0 && last && is_inside_frame_);
      if (fault != nullptr)
        return Fail(Code::kCorrupt, "the ", name, " stream is damaged (", fault, ")");
      if (has_failed_) return Fail(Code::kTruncated, "the ", name, " stream is truncated");
      if (used + made == 0) break;
    }
    if (has_failed_) input = {};
    return {};
  }

  std::optional<Buffer> SaveState() const override { return std::nullopt; }
  void RestoreState(uint64_t /*stored_offset*/, Bytes /*state*/) override {}

 private:
  // Sets both sizes to how much was used and made. Returns the library's word for a fault.
  const char* Step(const uint8_t* from, size_t& used, uint8_t* to, size_t& made) {
    size_t expected = 0;
    if (lz4_ != nullptr) {
      expected = LZ4F_decompress(lz4_, to, &made, from, &used, nullptr);
      if (LZ4F_isError(expected) != 0) return made = used = 0, LZ4F_getErrorName(expected);
    } else {
      ZSTD_inBuffer in = {from, used, 0};
      ZSTD_outBuffer out = {to, made, 0};
      expected = ZSTD_decompressStream(zstd_, &out, &in);
      std::tie(used, made) = std::pair(in.pos, out.pos);
      if (ZSTD_isError(expected) != 0) return ZSTD_getErrorName(expected);
    }
    if (used + made > 0) is_inside_frame_ = expected != 0;
    return nullptr;
  }

  ZSTD_DCtx* zstd_ = nullptr;
  LZ4F_dctx* lz4_ = nullptr;
  bool is_inside_frame_ = false;
  bool has_failed_ = false;
};

}  // namespace

std::unique_ptr<Decompressor> MakeFrameDecompressor(FrameCodec codec) {
  return std::make_unique<FrameDecompressor>(codec);
}

}  // namespace tensorwire
