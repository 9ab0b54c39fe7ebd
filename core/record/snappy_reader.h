// Snappy blocks, as TensorFlow and Hadoop frame them. Sizes have four bytes, and are big-endian.
//
//   TensorFlow  block...             a block is its size, and then raw Snappy
//   Hadoop      (total block...)...  the total is what the group's blocks decompress to
//
// Neither has a checksum or marks its end, so only the records' own CRCs show a changed byte.

#pragma once

#include <optional>

#include "tensorwire/record/decompressor.h"

namespace tensorwire {

// Enough for any encoding of a record's header.
inline constexpr size_t kSnappySniffSize = 64;

// Whether the bytes decompress to the header of a record.
bool BeginsLikeSnappy(Bytes start);

class SnappyReader : public Decompressor {
 public:
  // TensorFlow gives a large record a block of its own.
  explicit SnappyReader(uint64_t max_record_bytes);

  // It appends whole blocks. After a fault it goes on from the next one that decompresses.
  Status Decompress(Bytes& input, bool last, size_t wanted, ByteBuffer& out) override;
  // Each block stands alone, so there is no state.
  std::optional<Buffer> SaveState() const override {
    return lost_ ? std::nullopt : std::optional(Buffer());
  }
  void RestoreState(uint64_t /*stored_offset*/, Bytes /*state*/) override {}

 private:
  enum class Step : uint8_t { kDone, kNeedInput };

  Result<Step> ReadBlock(Bytes& input, bool last, ByteBuffer& out);
  Step FindBlock(Bytes& input, bool last);
  Status Fault(Code code, std::string_view cause);

  uint64_t max_block_bytes_;
  // What Hadoop's current group has yet to give. Nothing before the first, or after damage.
  std::optional<uint64_t> group_left_;
  bool lost_ = false;
  // A search takes no block above this size, since it must hold each one that it tries.
  uint64_t largest_sought_ = 1 << 20;
  uint64_t bytes_searched_ = 0;
  uint64_t bytes_tried_ = 0;
};

}  // namespace tensorwire
