// How far damage reaches. A payload may itself hold TFRecord frames, so a search for the next
// header could deliver records that were never records of this file. It is the last resort:
// wherever the damaged frame's end can be worked out, the frame is skipped whole.

#include <algorithm>

#include "tensorwire/record/frame.h"
#include "tensorwire/record/frame_reader.h"
#include "tensorwire/record/sniff.h"

namespace tensorwire {
namespace {

// How much input is held to test a length from a damaged header.
constexpr uint64_t kLongestGuess = 16 << 20;

}  // namespace

[[gnu::noinline]] ReadEvent FrameReader::OnBadHeader() {
  constexpr char kWrongCrc[] = "the length CRC does not match";
  const PaddedBytes bytes = unread();
  const bool first = offset() == 0;
  if (first && bytes.size() < kSniffSize && !closed_) return ReadEvent::kNeedInput;
  const auto [foreign, may_hold_records] = first ? DescribeForeignFile(bytes) : ForeignFormat();
  if (!foreign.empty()) {
    return Lose(Code::kNotTfRecord, StrCat("not a TFRecord file: it appears to be ", foreign),
                may_hold_records ? 1 : UINT64_MAX, State::kSearching);
  }
  if (bytes.size() < kHeaderSize) {
    return Lose(Code::kTruncated,
                StrCat("truncated after ", bytes.size(), " of the 12 bytes of a record's header"),
                bytes.size(), State::kFrames);
  }

  // If only one of the header's two fields is damaged, the other gives the length.
  if (first || resynchronise_) {
    for (const uint64_t length : {LengthImpliedByCrc(bytes.data()), StatedLength(bytes.data())}) {
      if (length > kLongestGuess) continue;
      const uint64_t size = length + kFrameOverhead;
      if (size > bytes.size() && !closed_) return ReadEvent::kNeedInput;
      if (size <= bytes.size() && AffordsToCheck(length) && IsValidPayload(bytes.data(), length)) {
        return Lose(Code::kCorrupt, kWrongCrc, size, State::kFrames);
      }
    }
  }
  if (!first) return Lose(Code::kCorrupt, kWrongCrc, 1, State::kSearching);
  return Lose(Code::kNotTfRecord, "not a TFRecord file, or one whose beginning is damaged", 1,
              State::kSearching);
}

ReadEvent FrameReader::OnBadPayload(size_t length) {
  const uint64_t size = length + kFrameOverhead;
  const Answer in_step = resynchronise_ ? FrameBeginsAt(size) : Answer::kYes;
  if (in_step == Answer::kWait) return ReadEvent::kNeedInput;
  // Out of step, bytes were lost or added, and the next record may begin within the stated length.
  const bool search = in_step == Answer::kNo && AffordsToCheck(length);
  return Lose(Code::kCorrupt, "the payload CRC does not match", search ? kHeaderSize : size,
              search ? State::kSearching : State::kFrames);
}

// Frames in what there is of it could be a file that was appended to a cut one, or could be its
// own.
ReadEvent FrameReader::OnCutPayload(uint64_t length) {
  const size_t lost = unread().size();
  return Lose(
      Code::kTruncated,
      StrCat("truncated after ", lost, " of the record's ", length + kFrameOverhead, " bytes"),
      lost, State::kFrames);
}

// Gives up `size` bytes, and then, if `then` is kSearching, all others before the next header.
ReadEvent FrameReader::Lose(Code code, std::string reason, uint64_t size, State then) {
  damage_ = {code, std::move(reason), number_++, offset(), offset()};
  if (!resynchronise_) {
    state_ = State::kStopped;
    return ReadEvent::kDamage;
  }
  state_ = State::kSkipping;
  to_skip_ = size;
  after_skipping_ = then;
  return Recover();
}

ReadEvent FrameReader::Recover() {
  if (state_ == State::kSkipping) {
    const auto skipped = static_cast<size_t>(std::min<uint64_t>(to_skip_, unread().size()));
    position_ += skipped;
    to_skip_ -= skipped;
    if (to_skip_ > 0 && !closed_) return ReadEvent::kNeedInput;
    state_ = after_skipping_;
  }
  if (state_ == State::kSearching) {
    const size_t size = unread().size();
    const std::optional<size_t> found = FindHeader();
    if (!found && !closed_) {
      position_ += size - std::min(size, kHeaderSize - 1);
      return ReadEvent::kNeedInput;
    }
    position_ += found.value_or(size);
    state_ = State::kFrames;
  }
  damage_.end = offset();
  return ReadEvent::kDamage;
}

// Whether a header, or the end of the input, is `distance` bytes ahead.
FrameReader::Answer FrameReader::FrameBeginsAt(uint64_t distance) const {
  const PaddedBytes bytes = unread();
  if (bytes.size() < distance + kHeaderSize) {
    if (!closed_) return Answer::kWait;
    return bytes.size() == distance ? Answer::kYes : Answer::kNo;
  }
  return IsValidHeader(&bytes[distance]) ? Answer::kYes : Answer::kNo;
}

std::optional<size_t> FrameReader::FindHeader() const {
  const PaddedBytes bytes = unread();
  for (size_t at = 0; at + kHeaderSize <= bytes.size(); ++at) {
    // In noise, one position in 2^32 has a right CRC. Next to none also has a believable length.
    if (StatedLength(&bytes[at]) <= std::max<uint64_t>(max_length_, UINT32_MAX) &&
        IsValidHeader(&bytes[at])) {
      return at;
    }
  }
  return std::nullopt;
}

// Checking a payload and then resuming inside it reads bytes twice. A budget in proportion to the
// input keeps a file of overlapping frames from taking quadratic time.
bool FrameReader::AffordsToCheck(uint64_t length) {
  if (bytes_rechecked_ > 4 * (offset() + kLongestGuess)) return false;
  bytes_rechecked_ += length;
  return true;
}

}  // namespace tensorwire
