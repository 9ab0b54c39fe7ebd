#include "tensorwire/record/frame_reader.h"

#include <algorithm>

#include "tensorwire/record/frame.h"

namespace tensorwire {
namespace {

// Frames are verified in runs that are still in the CPU's cache when they are decoded.
constexpr size_t kRunSize = 256 << 10;

}  // namespace

ByteBuffer& FrameReader::Input() {
  buffer_.DropFront(position_);
  base_ += std::exchange(position_, 0);
  return buffer_;
}

void FrameReader::StartAt(uint64_t offset, uint64_t record_number) {
  base_ = offset;
  number_ = record_number;
}

ReadEvent FrameReader::Next() {
  if (offset() < verified_) return Deliver();
  if (state_ == State::kStopped) return ReadEvent::kEnd;
  return state_ == State::kFrames ? ReadFrame() : Recover();
}

ReadEvent FrameReader::ReadFrame() {
  const PaddedBytes bytes = unread();
  if (bytes.size() < kHeaderSize && !closed_) return ReadEvent::kNeedInput;
  if (bytes.empty()) return ReadEvent::kEnd;
  if (bytes.size() < kHeaderSize || !IsValidHeader(bytes.data())) return OnBadHeader();

  const uint64_t length = StatedLength(bytes.data());
  if (length > max_length_) {
    return Lose(
        Code::kLimit,
        StrCat("the record has ", length, " bytes, over the limit maxRecordBytes of ", max_length_),
        std::min(length, UINT64_MAX - kFrameOverhead) + kFrameOverhead, State::kFrames);
  }
  if (bytes.size() < kFrameOverhead || length > bytes.size() - kFrameOverhead) {
    return closed_ ? OnCutPayload(length) : ReadEvent::kNeedInput;
  }

  if (offset() >= suspect_) {
    const std::span run(buffer_.data() + position_, std::min(bytes.size(), kRunSize));
    if (const size_t size = VerifyFrames(run, max_length_); size > 0) {
      verified_ = offset() + size;
      return Deliver();
    }
    suspect_ = offset() + run.size();
  }
  return IsValidPayload(bytes.data(), length) ? Deliver() : OnBadPayload(length);
}

ReadEvent FrameReader::Deliver() {
  const auto length = static_cast<size_t>(StatedLength(buffer_.data() + position_));
  record_ = {buffer_.bytes().Part(position_ + kHeaderSize, length), {number_++, offset()}};
  position_ += length + kFrameOverhead;
  return ReadEvent::kRecord;
}

}  // namespace tensorwire
