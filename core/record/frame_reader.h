// Cuts uncompressed bytes into records, and finds its way back to them after damage.
//
// The events are the same however the input is chunked, since each decision waits for the bytes
// that it needs. Time is linear in the input, whatever the input is.

#pragma once

#include <optional>

#include "tensorwire/base/buffer.h"
#include "tensorwire/record/record.h"

namespace tensorwire {

class FrameReader {
 public:
  // Without `resynchronise`, the first damage is the last event before kEnd.
  FrameReader(uint64_t max_record_bytes, bool resynchronise)
      : max_length_(max_record_bytes), resynchronise_(resynchronise) {}

  // After kNeedInput, append to this buffer or call Close. Invalidates the last record.
  ByteBuffer& Input();
  // No bytes follow, unless after Reopen.
  void Close() { closed_ = true; }
  bool closed() const { return closed_; }
  // After kEnd: the bytes that come next do not join on to the earlier ones.
  void Reopen() { closed_ = false; }
  void SkipNumbers(uint64_t count) { number_ += count; }
  // Says where in a file the input begins. Call it first.
  void StartAt(uint64_t offset, uint64_t record_number);

  ReadEvent Next();
  const Record& record() const { return record_; }
  const Damage& damage() const { return damage_; }

  // Whether the end of the last damage was found by searching for a header.
  bool searched() const { return after_skipping_ == State::kSearching; }
  void DiscardUnread() { position_ = buffer_.size(); }

  uint64_t offset() const { return base_ + position_; }
  uint64_t next_number() const { return number_; }
  // The bytes that have arrived and are not part of any event yet.
  PaddedBytes unread() const { return buffer_.bytes().Part(position_, buffer_.size() - position_); }

 private:
  enum class State : uint8_t { kFrames, kSkipping, kSearching, kStopped };
  enum class Answer : uint8_t { kNo, kYes, kWait };

  ReadEvent ReadFrame();
  ReadEvent Deliver();

  // In frame_recovery.cc.
  ReadEvent OnBadHeader();
  ReadEvent OnBadPayload(size_t length);
  ReadEvent OnCutPayload(uint64_t length);
  ReadEvent Lose(Code code, std::string reason, uint64_t size, State then);
  ReadEvent Recover();
  Answer FrameBeginsAt(uint64_t distance) const;
  std::optional<size_t> FindHeader() const;
  bool AffordsToCheck(uint64_t length);

  uint64_t max_length_;
  bool resynchronise_;

  ByteBuffer buffer_;
  uint64_t base_ = 0;      // The offset of the buffer's first byte.
  size_t position_ = 0;    // Of the next frame in the buffer.
  uint64_t verified_ = 0;  // Frames before this offset are known to be right.
  uint64_t suspect_ = 0;   // Frames before this offset are checked one by one.
  uint64_t number_ = 0;
  bool closed_ = false;

  State state_ = State::kFrames;
  State after_skipping_ = State::kFrames;
  uint64_t to_skip_ = 0;
  uint64_t bytes_rechecked_ = 0;

  Record record_;
  Damage damage_;
};

}  // namespace tensorwire
