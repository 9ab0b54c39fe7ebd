// Records that need no reading, such as the rows of a table, for a RecordPump.

#pragma once

#include "tensorwire/record/frame.h"
#include "tensorwire/record/record.h"

namespace tensorwire {

class RecordQueue {
 public:
  // After kNeedInput. `offsets` are int32s that cut `bytes` into frames, which are not checked
  // again.
  void Push(Buffer bytes, Buffer offsets) {
    bytes_ = std::move(bytes);
    offsets_ = std::move(offsets);
    next_ = 0;
  }
  void Close() { is_closed_ = true; }

  ReadEvent Next() {
    const std::span<const int32_t> offsets = offsets_.as<int32_t>();
    if (next_ + 1 >= offsets.size()) return is_closed_ ? ReadEvent::kEnd : ReadEvent::kNeedInput;
    const size_t begin = offsets[next_] + kHeaderSize;
    const size_t end = offsets[++next_] - (kFrameOverhead - kHeaderSize);
    record_ = {bytes_.bytes().Part(begin, end - begin), {count_++, Place::kNoOffset}};
    return ReadEvent::kRecord;
  }
  const Record& record() const { return record_; }

 private:
  Buffer bytes_;
  Buffer offsets_;
  size_t next_ = 0;
  uint64_t count_ = 0;
  bool is_closed_ = false;
  Record record_;
};

}  // namespace tensorwire
