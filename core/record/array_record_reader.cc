#include <algorithm>
#include <array>

#include "tensorwire/base/wire.h"
#include "tensorwire/record/array_record.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {
namespace {

using riegeli::Chunk;
using riegeli::ChunkType;
using riegeli::kBlockSize;

// A group of small records may well be larger than the largest record that is allowed.
uint64_t MaxChunkBytes(uint64_t max_record_bytes) {
  return std::clamp<uint64_t>(max_record_bytes + (max_record_bytes >> 8), 64 << 20, INT32_MAX);
}

// The numbers in fields 1, 2 and 3, which is all that we need of any message here.
using Numbers = std::array<uint64_t, 3>;

Numbers NumbersIn(Bytes message) {
  Numbers numbers = {};
  for (WireField field; ReadField(message, field);) {
    if (field.type == WireType::kVarint && field.number - 1 < numbers.size())
      numbers[field.number - 1] = field.value;
  }
  return numbers;
}

// Nothing marks the footer, so this goes by its first record. Only a postscript may follow it, and
// so records that pass for one cause an error, and are never skipped in silence.
bool IsFooter(const Chunk& chunk, Bytes first) {
  if (first.size() < 8 || first[0] != DelimitedTag(1) || first[2] != 8) return false;
  const Numbers metadata = NumbersIn(FieldBody(first, 1));  // Version, chunks and records.
  return metadata[0] == 1 && metadata[1] == chunk.records - 1 && metadata[2] >= metadata[1];
}

std::optional<uint64_t> FooterNamedBy(const Chunk& chunk, Bytes first) {
  if (chunk.begin % kBlockSize != 0 || chunk.records != 3) return std::nullopt;
  const Numbers postscript = NumbersIn(first);
  return postscript[1] == kPostscriptMagic ? std::optional(postscript[0]) : std::nullopt;
}

void Mix(const Numbers& entry, uint64_t& digest) {
  for (const uint64_t number : entry) digest = (std::rotl(digest, 5) ^ number) * kPostscriptMagic;
}

class Reader : public Decompressor {
 public:
  explicit Reader(uint64_t max_bytes)
      : max_bytes_(max_bytes), chunks_(max_bytes), records_(max_bytes) {}

  Status Decompress(Bytes& input, bool last, size_t wanted, ByteBuffer& out) override {
    // After a jump only a record or two may be wanted, so each call gives twice the last.
    const size_t full = out.size() + std::min<uint64_t>(wanted, produced_ + 1);
    while (out.size() < full) {
      Result<bool> has_chunk = chunks_.Next(input, last);
      const uint64_t before = produced_;
      Status status = !has_chunk.ok() ? Status(has_chunk.error())
                      : *has_chunk    ? Add(chunks_.chunk(), out)
                      : last          ? CheckEnd()
                                      : Status();
      if (!status.ok()) {
        lost_records_ = part_ == Part::kRecords ? chunks_.chunk().records : 0;
        is_whole_ = false;
        has_just_failed_ = true;
        return status;
      }
      if (!*has_chunk || (seeks_restart_ && produced_ > before)) break;
    }
    return {};
  }

  std::optional<Buffer> SaveState() const override {
    return chunks_.is_between_chunks() && part_ == Part::kRecords ? std::optional(Buffer())
                                                                  : std::nullopt;
  }
  void RestoreState(uint64_t stored_offset, Bytes /*state*/) override {
    chunks_.StartAt(stored_offset);
    is_whole_ = false;
  }

 private:
  enum class Part : uint8_t { kRecords, kAfterFooter, kAfterPostscript };

  Status Add(const Chunk& chunk, ByteBuffer& out) {
    // Files may have been joined.
    if (chunk.type == ChunkType::kSignature && part_ == Part::kAfterPostscript) {
      part_ = Part::kRecords;
      file_begin_ = chunk.begin;
      digest_ = 0;
    }
    if (chunk.records == 0) return {};
    if (chunk.type != ChunkType::kRecords && chunk.type != ChunkType::kTransposed)
      return Fail(Code::kMismatch, "the ArrayRecord file has a chunk of an unknown type");
    TW_TRY(records_.Decode(chunk));
    has_just_failed_ = false;
    const Bytes first = records_.Next();
    const Part part = std::exchange(part_, Part::kRecords);
    if (const std::optional<uint64_t> footer = FooterNamedBy(chunk, first)) {
      part_ = Part::kAfterPostscript;
      return !is_whole_ || (part == Part::kAfterFooter && *footer == footer_) ? Status() : Misfit();
    }
    if (part == Part::kRecords && IsFooter(chunk, first)) {
      part_ = Part::kAfterFooter;
      footer_ = chunk.begin - file_begin_;
      uint64_t digest = 0;
      for (uint64_t i = 1; i < chunk.records; ++i) Mix(NumbersIn(records_.Next()), digest);
      return !is_whole_ || digest == digest_ ? Status() : Misfit();
    }
    if (part != Part::kRecords) return Misfit();
    const uint64_t size = chunk.decoded_size + chunk.records * kFrameOverhead;
    if (size > max_bytes_)
      return Fail(Code::kLimit, "a group of records is over the limit maxRecordBytes");
    Mix({chunk.begin - file_begin_, chunk.decoded_size, chunk.records}, digest_);
    records_.Rewind();
    for (uint64_t i = 0; i < chunk.records; ++i) AppendFrame(records_.Next(), out);
    checked_ = produced_ += size;
    return {};
  }

  Status CheckEnd() const {
    if (part_ == Part::kAfterPostscript || has_just_failed_) return {};
    return Fail(Code::kTruncated,
                "truncated: the file ends before ArrayRecord's index, unless it is plain Riegeli");
  }

  static Status Misfit() {
    return Fail(Code::kCorrupt, "the ArrayRecord file's index does not fit its records");
  }

  uint64_t max_bytes_;
  riegeli::ChunkReader chunks_;
  riegeli::RecordsDecoder records_;
  Part part_ = Part::kRecords;
  bool is_whole_ = true;  // Every chunk so far has been read.
  bool has_just_failed_ = false;
  uint64_t file_begin_ = 0;
  uint64_t footer_ = 0;
  uint64_t digest_ = 0;  // Of what the footer should list.
};

}  // namespace

std::unique_ptr<Decompressor> MakeArrayRecordReader(uint64_t max_record_bytes) {
  return std::make_unique<Reader>(MaxChunkBytes(max_record_bytes));
}

std::optional<ArrayRecordIndex> ReadArrayRecordIndex(Bytes tail, uint64_t file_size,
                                                     uint64_t max_record_bytes) {
  if (file_size % kBlockSize != 0 || file_size < 2 * kBlockSize) return std::nullopt;
  if (tail.size() < 2 * kBlockSize) return ArrayRecordIndex{2 * kBlockSize};
  const uint64_t max_bytes = MaxChunkBytes(max_record_bytes);
  riegeli::ChunkReader chunks(max_bytes);
  riegeli::RecordsDecoder records(max_bytes);
  const auto read_at = [&](uint64_t begin) {
    Bytes input = tail.last(file_size - begin);
    chunks = riegeli::ChunkReader(max_bytes);
    chunks.StartAt(begin);
    const Result<bool> found = chunks.Next(input, true);
    return found.ok() && *found && chunks.chunk().type == ChunkType::kRecords &&
           chunks.chunk().records > 0 && records.Decode(chunks.chunk()).ok();
  };
  if (!read_at(file_size - kBlockSize)) return std::nullopt;
  const uint64_t footer = FooterNamedBy(chunks.chunk(), records.Next()).value_or(file_size);
  const uint64_t inside = footer % kBlockSize;
  if (footer >= file_size - kBlockSize || file_size - footer > max_bytes ||
      (inside > 0 && inside <= riegeli::kBlockHeaderSize))
    return std::nullopt;
  if (tail.size() < file_size - footer) return ArrayRecordIndex{file_size - footer};
  if (!read_at(footer) || !IsFooter(chunks.chunk(), records.Next())) return std::nullopt;
  // In files that were joined, the last postscript may point at the first file's footer.
  const uint64_t end =
      riegeli::ChunkEnd(footer, chunks.chunk().data.size(), chunks.chunk().records);
  if (end + kBlockSize + riegeli::kChunkHeaderSize < file_size - kBlockSize) return std::nullopt;

  // A jump decompresses half a block, on average.
  const uint64_t block_size = std::clamp<uint64_t>(file_size >> 17, 4 << 10, 32 << 10);
  ArrayRecordIndex index;
  Place next;
  for (uint64_t i = 1, least = 0; i < chunks.chunk().records; ++i) {
    const auto [begin, decoded_size, count] = NumbersIn(records.Next());
    if (begin <= least || begin >= footer || count == 0 || (decoded_size | count) >> 31 != 0)
      return std::nullopt;
    least = begin;
    const uint64_t size = decoded_size + count * kFrameOverhead;
    if (index.blocks.empty() || index.blocks.back().size + size > block_size)
      index.blocks.push_back({begin, next});
    index.blocks.back().size += size;
    index.blocks.back().records += count;
    next = {next.record + count, next.offset + size};
  }
  return index;
}

}  // namespace tensorwire
