// A sparse index for random access: where each block of neighbouring records is. A block is small
// enough to read for one record, and there are few enough to keep for a file of any size.

#pragma once

#include <vector>

#include "tensorwire/example/sink.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {

// Intact frames of one file, with nothing between them.
struct FrameBlock {
  Place first;
  uint64_t size = 0;
  uint64_t records = 0;
};

class RecordIndexer : public Sink {
 public:
  // A block has up to so many bytes, unless it is one record.
  explicit RecordIndexer(uint64_t block_size = 16 << 10) : block_size_(block_size) {}

  Parsing Prepare(ParseOptions& /*options*/) const override { return Parsing::kNone; }
  Status Add(const Record& record, Payload /*payload*/) override {
    const uint64_t size = record.payload.size() + kFrameOverhead;
    const auto fits = [&](const FrameBlock& block) {
      return block.first.file == record.place.file && block.size + size <= block_size_ &&
             block.first.offset + block.size == record.place.offset;
    };
    if (blocks_.empty() || !fits(blocks_.back())) blocks_.push_back({record.place});
    blocks_.back().size += size;
    ++blocks_.back().records;
    return {};
  }

  // The blocks since the last call.
  std::vector<FrameBlock> Finish() { return std::exchange(blocks_, {}); }

 private:
  uint64_t block_size_;
  std::vector<FrameBlock> blocks_;
};

}  // namespace tensorwire
