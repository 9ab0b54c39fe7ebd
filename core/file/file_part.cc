#include "tensorwire/file/file_part.h"

#include "tensorwire/record/frame.h"

namespace tensorwire {

FrameWalker::FrameWalker(const FilePart& part, std::function<void()> poll)
    : poll_(std::move(poll)), place_(part.start) {
  if (const std::optional<uint64_t> size = part.Find().size; size && !part.is_compressed()) {
    end_ = std::min(*size, part.end);
    file_ = part.Open();
  }
}

bool FrameWalker::HasFrame() {
  const uint64_t at = place_.offset;
  if (at + kFrameOverhead > end_) return false;
  if (at + kHeaderSize > chunk_offset_ + chunk_.size()) {
    if (poll_) poll_();
    // After a large record, the next is likely large too, and only its header is wanted.
    constexpr size_t kChunk = 64 << 10;
    const size_t wanted = frame_size_ > kChunk / 8 ? kHeaderSize : kChunk;
    chunk_.Clear();
    chunk_.Resize(file_->Read(chunk_offset_ = at, chunk_.Reserve(wanted), wanted));
    if (chunk_.size() < kHeaderSize) return false;
  }
  const uint8_t* header = chunk_.data() + (at - chunk_offset_);
  if (!IsValidHeader(header) || StatedLength(header) > end_ - at - kFrameOverhead) return false;
  frame_size_ = kFrameOverhead + StatedLength(header);
  return true;
}

bool FrameWalker::Step() {
  if (!HasFrame()) return false;
  place_.offset += frame_size_;
  ++place_.record;
  return true;
}

std::vector<FilePart> SplitPart(const FilePart& part, uint64_t bytes,
                                const std::function<void()>& poll) {
  std::vector<FilePart> parts = {part};
  if (part.Find().size.value_or(0) <= bytes) return parts;
  for (FrameWalker walker(part, poll); walker.Step();) {
    if (walker.place().offset - parts.back().start.offset < bytes || !walker.HasFrame()) continue;
    parts.back().end = walker.place().offset;
    parts.back().records.reset();
    parts.emplace_back(part).start = walker.place();
  }
  return parts;
}

}  // namespace tensorwire
