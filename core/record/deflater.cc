#include "tensorwire/record/deflater.h"

#include <zlib.h>

#include "tensorwire/record/deflate_codes.h"

namespace tensorwire {

// A bare DEFLATE stream, with TensorFlow's settings.
class BareDeflater {
 public:
  explicit BareDeflater(Bytes window = {}) {
    // With `new`, zlib never has a lack of memory to report.
    stream_.zalloc = [](void*, uInt count, uInt size) {
      return ::operator new (size_t{count} * size);
    };
    stream_.zfree = [](void*, void* memory) { ::operator delete(memory); };
    constexpr int kMemoryLevel = 9;
    deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, kMemoryLevel,
                 Z_DEFAULT_STRATEGY);
    if (!window.empty()) deflateSetDictionary(&stream_, window.data(), window.size());
  }
  BareDeflater(const BareDeflater&) = delete;
  BareDeflater& operator=(const BareDeflater&) = delete;
  ~BareDeflater() { deflateEnd(&stream_); }

  void Add(Bytes content, int flush, ByteBuffer& out) {
    constexpr size_t kStep = 64 << 10;
    stream_.next_in = content.data();
    stream_.avail_in = static_cast<uInt>(content.size());
    do {
      stream_.next_out = out.Extend(kStep);
      stream_.avail_out = kStep;
      deflate(&stream_, flush);
    } while (stream_.avail_out == 0);
    out.Resize(out.size() - stream_.avail_out);
  }

 private:
  z_stream stream_{};
};

namespace {

// A part is four fields, each after its size: the stream's header, the window, the content and the
// stream's trailer. Only the first part has a header, and only the last a trailer.
void AppendField(Bytes field, ByteBuffer& out) {
  out.Push(static_cast<uint32_t>(field.size()));
  out.Append(field);
}

Bytes TakeField(Bytes& parts) {
  const Bytes field = parts.subspan(sizeof(uint32_t), Load<uint32_t>(parts.data()));
  parts = parts.subspan(sizeof(uint32_t) + field.size());
  return field;
}

}  // namespace

Deflater::Deflater(Compression compression)
    : header_(StreamHeader(compression)),
      trailer_(compression),
      bare_(std::make_unique<BareDeflater>()) {}

Deflater::~Deflater() = default;

Buffer Deflater::Add(Bytes content, bool last) {
  trailer_.Add(content);
  ByteBuffer out(std::exchange(header_, {}));
  bare_->Add(content, last ? Z_FINISH : Z_NO_FLUSH, out);
  if (last) out.Append(trailer_.bytes());
  return out.Finish();
}

Buffer PartCutter::Add(Bytes content, bool last) {
  trailer_.Add(content);
  ByteBuffer out;
  // A full part waits for one more byte, since it may yet turn out to be the last.
  while (pending_.size() - window_size_ + content.size() > kPartSize) {
    const size_t missing = window_size_ + kPartSize - pending_.size();
    pending_.Append(content.first(missing));
    content = content.subspan(missing);
    AppendPart(false, out);
    window_size_ = kDeflateWindow;
    pending_.DropFront(pending_.size() - window_size_);
  }
  pending_.Append(content);
  if (last) AppendPart(true, out);
  return out.Finish();
}

void PartCutter::AppendPart(bool last, ByteBuffer& out) {
  AppendField(std::exchange(header_, {}), out);
  AppendField(pending_.bytes().first(window_size_), out);
  AppendField(pending_.bytes().subspan(window_size_), out);
  AppendField(last ? trailer_.bytes() : Bytes(), out);
}

Buffer DeflateParts(Bytes parts) {
  ByteBuffer out;
  while (!parts.empty()) {
    out.Append(TakeField(parts));
    BareDeflater deflater(TakeField(parts));
    const Bytes content = TakeField(parts);
    const Bytes trailer = TakeField(parts);
    // A sync flush ends on a whole byte, where the next part can be joined on.
    deflater.Add(content, trailer.empty() ? Z_SYNC_FLUSH : Z_FINISH, out);
    out.Append(trailer);
  }
  return out.Finish();
}

}  // namespace tensorwire
