#include "tensorwire/record/inflater.h"

#include <zlib.h>

#if defined(__ARM_FEATURE_CRC32)
#include <arm_acle.h>
#endif

#include <algorithm>

#include "tensorwire/record/crc_fold.h"
#include "tensorwire/record/crc_tables.h"
#include "tensorwire/record/zlib_setup.h"

namespace tensorwire {
namespace {

// After a call with Z_BLOCK: whether a block has ended, and it was not the stream's last.
bool IsBetweenBlocks(const z_stream& stream) {
  constexpr int kInLastBlock = 64, kAfterBlock = 128;
  return (stream.data_type & (kInLastBlock | kAfterBlock)) == kAfterBlock;
}

}  // namespace

uint32_t GzipCrc(uint32_t crc, Bytes bytes) {
  const auto by_tables = [](uint32_t state, Bytes part) {
    static const CrcTables kTables(0xEDB88320);
    return kTables.Update(state, part);
  };
#if defined(__ARM_FEATURE_CRC32)
  for (; bytes.size() >= 8; bytes = bytes.subspan(8))
    crc = ~__crc32d(~crc, Load<uint64_t>(bytes.data()));
#endif
  return ~FoldCrc<300, 155, 117, 89>(~crc, bytes, by_tables);
}

// zlib is compiled to call this in place of its own crc32 (cmake/dependencies.cmake).
extern "C" uLong TensorwireGzipCrc(uLong crc, const Bytef* bytes, uInt size) {
  return GzipCrc(crc, {bytes, size});
}

Inflater::Inflater(Compression compression) : compression_(compression), stream_(NewZlibStream()) {
  inflateInit2(stream_.get(), ZlibWindowBits(compression));
}

Inflater::~Inflater() { inflateEnd(stream_.get()); }

Status Inflater::Decompress(Bytes& input, bool last, size_t wanted, ByteBuffer& out) {
  const size_t full = out.size() + wanted;
  is_between_blocks_ = false;
  while (out.size() < full) {
    if (state_ == State::kLost && !FindMember(input)) return {};
    if (state_ != State::kInStream) {
      for (; trailer_left_ > 0 && !input.empty(); --trailer_left_) input = input.subspan(1);
      if (input.empty()) return {};
      inflateReset2(stream_.get(), ZlibWindowBits(compression_));
      on_trial_ = state_ == State::kLost;
      state_ = State::kInStream;
    }
    stream_->next_in = input.data();
    stream_->avail_in = static_cast<uInt>(std::min<size_t>(input.size(), INT32_MAX));
    stream_->avail_out = static_cast<uInt>(full - out.size());
    stream_->next_out = out.Reserve(stream_->avail_out);
    const int result = inflate(stream_.get(), seeks_restart_ ? Z_BLOCK : Z_NO_FLUSH);
    if (stream_->next_in != input.data()) last_byte_ = stream_->next_in[-1];
    input = input.subspan(stream_->next_in - input.data());
    produced_ += full - stream_->avail_out - out.size();
    out.Resize(full - stream_->avail_out);

    if (result == Z_STREAM_END) {
      state_ = State::kBetweenStreams;
      checked_ = produced_;
      first_ = false;
    } else if (result != Z_OK && result != Z_BUF_ERROR) {
      TW_TRY(Fault(Code::kCorrupt, stream_->msg != nullptr ? stream_->msg : "needs a dictionary"));
    } else if (seeks_restart_ && IsBetweenBlocks(*stream_) && out.size() + wanted > full) {
      is_between_blocks_ = true;
      return {};
    } else if (input.empty() && out.size() < full) {
      return last ? Fault(Code::kTruncated, nullptr) : Status();
    }
  }
  return {};
}

// The state is the last byte of input, how many of its bits are still unread, and the window.
std::optional<Buffer> Inflater::SaveState() const {
  if (!is_between_blocks_) return std::nullopt;
  ByteBuffer state;
  state.Push(last_byte_);
  state.Push(static_cast<uint8_t>(stream_->data_type % 8));
  uInt size = 0;
  inflateGetDictionary(stream_.get(), state.Reserve(1 << MAX_WBITS), &size);
  state.Resize(2 + size);
  return state.Finish();
}

// The rest of this stream is read without its wrapper, whose checksum covers what was skipped.
void Inflater::RestoreState(Bytes state) {
  inflateReset2(stream_.get(), -MAX_WBITS);
  inflatePrime(stream_.get(), state[1], state[0] >> (8 - state[1]));
  inflateSetDictionary(stream_.get(), state.data() + 2, static_cast<uInt>(state.size() - 2));
  state_ = State::kInStream;
  trailer_left_ = compression_ == Compression::kGzip ? 8 : 4;
}

// Moves `input` to the next gzip header, or else to the few bytes that may be the start of one.
bool Inflater::FindMember(Bytes& input) {
  constexpr std::string_view kMagic = "\x1F\x8B\x08";
  const size_t at = compression_ == Compression::kGzip ? AsText(input).find(kMagic) : kMagic.npos;
  const bool found = at != kMagic.npos;
  input = found ? input.subspan(at) : input.last(std::min(input.size(), kMagic.size() - 1));
  return found;
}

Status Inflater::Fault(Code code, const char* cause) {
  state_ = State::kLost;
  trailer_left_ = 0;
  const bool no_output = stream_->total_out == 0;
  if (on_trial_ && no_output) return {};  // Part of the damage that has been reported.
  const char* name = compression_ == Compression::kGzip ? "gzip" : "zlib";
  if (code == Code::kTruncated) return Fail(code, "truncated: the ", name, " stream has no end");
  if (!first_ && stream_->total_in <= 2) {
    return Fail(code, "the ", name, " stream is followed by bytes that are not ", name);
  }
  return Fail(code, "the ", name, " stream is damaged (", cause, ")");
}

}  // namespace tensorwire
