#include "tensorwire/record/snappy_reader.h"

#include <snappy-sinksource.h>
#include <snappy.h>

#include <algorithm>

#include "tensorwire/base/varint.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {
namespace {

constexpr size_t kSizeBytes = 4;
// A total, a size, and the varint with which raw Snappy begins.
constexpr size_t kLongestHead = 2 * kSizeBytes + 5;
constexpr uint64_t kLeastBlockLimit = 64 << 20;

struct Block {
  uint64_t end() const { return begin + size; }
  Bytes In(Bytes input) const {
    return input.subspan(begin, std::min<uint64_t>(size, input.size() - begin));
  }

  size_t begin = 0;  // Of its raw Snappy.
  uint64_t size = 0;
  uint64_t plain_size = 0;
  uint64_t total = 0;  // Of the group that it begins, if any.
};

uint64_t SizeAt(Bytes input, size_t at) { return __builtin_bswap32(Load<uint32_t>(&input[at])); }

// The block at the front, if its two sizes agree: Snappy adds at most a sixth and 32 bytes, and at
// best spells 64 bytes with 3. A total and a size cannot pass for such a pair.
std::optional<Block> BlockAt(Bytes input) {
  for (const size_t begin : {kSizeBytes, 2 * kSizeBytes}) {
    if (input.size() <= begin) break;
    Block block = {begin, SizeAt(input, begin - kSizeBytes)};
    const uint8_t* at = &input[begin];
    if (!ReadVarint(at, at + std::min<size_t>(input.size() - begin, 5), block.plain_size)) continue;
    const uint64_t plain = block.plain_size;
    if (plain == 0 || block.size > 32 + plain + plain / 6 || plain > 22 * block.size) continue;
    if (begin == kSizeBytes) return block;
    block.total = SizeAt(input, 0);
    if (block.total >= plain) return block;
  }
  return std::nullopt;
}

class BufferSink : public snappy::Sink {
 public:
  explicit BufferSink(ByteBuffer& out) : out_(out) {}
  void Append(const char* bytes, size_t size) override { out_.Append({bytes, size}); }

 private:
  ByteBuffer& out_;
};

// Appends as much as there is before the first fault, and returns how much that is.
size_t Expand(Bytes raw, ByteBuffer& out) {
  snappy::ByteArraySource source(AsText(raw).data(), raw.size());
  BufferSink sink(out);
  const size_t before = out.size();
  snappy::UncompressAsMuchAsPossible(&source, &sink);
  return out.size() - before;
}

bool ExpandWhole(const Block& block, Bytes input, ByteBuffer& out) {
  if (block.end() > input.size()) return false;
  const auto size = static_cast<size_t>(block.plain_size);
  const std::string_view raw = AsText(block.In(input));
  if (!snappy::RawUncompress(raw.data(), raw.size(), reinterpret_cast<char*>(out.Reserve(size))))
    return false;
  out.Resize(out.size() + size);
  return true;
}

}  // namespace

bool BeginsLikeSnappy(Bytes start) {
  start = start.first(std::min(start.size(), kSnappySniffSize));
  const std::optional<Block> block = BlockAt(start);
  ByteBuffer plain;
  return block && Expand(block->In(start), plain) >= kHeaderSize && IsValidHeader(plain.data());
}

SnappyReader::SnappyReader(uint64_t max_record_bytes)
    : max_block_bytes_(std::max(max_record_bytes, kLeastBlockLimit)) {}

Status SnappyReader::Decompress(Bytes& input, bool last, size_t wanted, ByteBuffer& out) {
  for (const size_t full = out.size() + wanted; out.size() < full;) {
    if (lost_ && FindBlock(input, last) == Step::kNeedInput) return {};
    TW_ASSIGN(const Step step, ReadBlock(input, last, out));
    if (step == Step::kNeedInput) break;
  }
  return {};
}

Result<SnappyReader::Step> SnappyReader::ReadBlock(Bytes& input, bool last, ByteBuffer& out) {
  if (input.size() < kLongestHead && !last) return Step::kNeedInput;
  // Some versions of Hadoop end a file with an empty group.
  if (input.size() == kSizeBytes && SizeAt(input, 0) == 0 && (group_left_ || produced_ == 0))
    input = input.last(0);
  if (input.empty() && group_left_.value_or(0) == 0) return Step::kNeedInput;

  const std::optional<Block> block = BlockAt(input);
  if (!block && input.size() < kLongestHead) return Fault(Code::kTruncated, "ends inside a block");
  if (!block) return Fault(Code::kCorrupt, "a block's size is wrong");
  if (block->plain_size > max_block_bytes_) {
    input = input.subspan(block->begin);
    return Fault(Code::kLimit, "has a block over the limit maxRecordBytes");
  }
  // What follows the block shows where to go on, should it be damaged.
  if (input.size() < block->end() + kLongestHead && !last) return Step::kNeedInput;
  if (group_left_ && (block->total > 0 ? *group_left_ > 0 : *group_left_ < block->plain_size))
    return Fault(Code::kCorrupt, "a group's size is wrong");

  if (ExpandWhole(*block, input, out)) {
    checked_ = produced_ += block->plain_size;
    largest_sought_ = std::max(largest_sought_, std::min(2 * block->plain_size, kLeastBlockLimit));
    if (block->total > 0) group_left_ = block->total;
    if (group_left_) *group_left_ -= block->plain_size;
    input = input.subspan(block->end());
    return Step::kDone;
  }
  // A record may itself hold Snappy, so the block is searched only if its end is in doubt.
  produced_ += Expand(block->In(input), out);
  const bool is_cut = block->end() > input.size();
  const bool in_step =
      !is_cut && (block->end() == input.size() || BlockAt(input.subspan(block->end())).has_value());
  input = input.subspan(in_step ? block->end() : block->begin);
  return is_cut ? Fault(Code::kTruncated, "ends inside a block")
                : Fault(Code::kCorrupt, "a block does not decompress");
}

// Moves `input` to the next block that decompresses, or else to what may be the start of one.
SnappyReader::Step SnappyReader::FindBlock(Bytes& input, bool last) {
  ByteBuffer trial;
  for (; input.size() >= (last ? 1 : kLongestHead); input = input.subspan(1), ++bytes_searched_) {
    const std::optional<Block> block = BlockAt(input);
    if (!block || block->plain_size > largest_sought_) continue;
    if (input.size() < block->end() + kLongestHead && !last) break;
    if (block->end() > input.size()) continue;
    // Noise seldom has a second block just there, and a budget keeps the time linear if it has.
    const Bytes rest = input.subspan(block->end());
    const bool is_followed = rest.size() < kLongestHead || BlockAt(rest).has_value();
    if (!is_followed && bytes_tried_ > 4 * bytes_searched_ + largest_sought_) continue;
    if (bytes_tried_ > 64 * (bytes_searched_ + produced_ + largest_sought_)) continue;
    bytes_tried_ += block->plain_size;
    lost_ = !ExpandWhole(*block, input, trial);
    if (!lost_) return Step::kDone;
  }
  return Step::kNeedInput;
}

Status SnappyReader::Fault(Code code, std::string_view cause) {
  lost_ = true;
  group_left_.reset();
  if (code == Code::kCorrupt) return Fail(code, "the Snappy stream is damaged (", cause, ")");
  return Fail(code, code == Code::kTruncated ? "truncated: " : "", "the Snappy stream ", cause);
}

}  // namespace tensorwire
