#include "tensorwire/record/record_writer.h"

#include "tensorwire/record/deflater.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {

Status CheckWrittenCompression(Compression compression, bool is_array_record) {
  if (compression == Compression::kNone ||
      (is_array_record ? compression == Compression::kZstd : compression <= Compression::kZlib))
    return {};
  return InvalidArgument("the compression of ",
                         is_array_record ? "ArrayRecord is zstd" : "TFRecord is gzip, zlib",
                         " or none");
}

RecordWriter::RecordWriter(Compression compression) {
  if (compression == Compression::kGzip || compression == Compression::kZlib)
    deflater_ = std::make_unique<Deflater>(compression);
}

RecordWriter::~RecordWriter() = default;

void RecordWriter::Write(Bytes payload) { AppendFrame(payload, frames_); }

Buffer RecordWriter::Take(bool last) {
  if (!deflater_) return frames_.Finish();
  Buffer bytes = deflater_->Add(frames_.bytes(), last);
  frames_.Clear();
  return bytes;
}

size_t ShardDealer::Next(uint64_t frame_size) {
  const uint64_t record = records_++;
  if (plan_.count > 0) {
    if (plan_.expected_records == 0) return record % plan_.count;
    return std::min(record * plan_.count / plan_.expected_records, plan_.count - 1);
  }
  if (shard_records_ >= plan_.max_records ||
      (shard_records_ > 0 && shard_bytes_ + frame_size > plan_.max_bytes)) {
    shard_records_ = shard_bytes_ = 0;
    ++shard_;
  }
  ++shard_records_;
  shard_bytes_ += frame_size;
  return shard_;
}

ShardedWriter::ShardedWriter(Compression compression, const ShardPlan& plan, const Limits& limits)
    : compression_(compression), dealer_(plan), max_record_bytes_(limits.max_record_bytes) {
  OpenUpTo(0);
}

Status ShardedWriter::Write(Bytes payload) {
  TW_TRY(BeginRecord(payload.size()));
  shards_[shard_]->Write(payload);
  return {};
}

Result<size_t> ShardedWriter::WriteFramed(Bytes piece) {
  size_t used = 0;
  while (piece.size() - used >= (frame_left_ > 0 ? 1 : kHeaderSize)) {
    if (frame_left_ == 0) {
      TW_TRY(BeginRecord(StatedLength(&piece[used])));
      frame_left_ = StatedLength(&piece[used]) + kFrameOverhead;
    }
    const auto size = static_cast<size_t>(std::min<uint64_t>(frame_left_, piece.size() - used));
    shards_[shard_]->WriteFramed(piece.subspan(used, size));
    used += size;
    frame_left_ -= size;
  }
  return used;
}

Status ShardedWriter::BeginRecord(uint64_t size) {
  if (size > max_record_bytes_) {
    return Fail(Code::kLimit, "the record has ", size, " bytes, over the limit maxRecordBytes of ",
                max_record_bytes_)
        .WithRecord(dealer_.records());
  }
  shard_ = dealer_.Next(size + kFrameOverhead);
  OpenUpTo(shard_);
  return {};
}

void ShardedWriter::OpenUpTo(size_t shard) {
  const bool in_turn = dealer_.plan().count > 0 && dealer_.plan().expected_records == 0;
  while (shards_.size() <= shard) {
    if (!in_turn && !shards_.empty()) Drain(shards_.size() - 1, true);
    shards_.push_back(std::make_unique<RecordWriter>(compression_));
  }
}

void ShardedWriter::Drain(size_t shard, bool last) {
  if (!shards_[shard]) return;
  Buffer bytes = shards_[shard]->Take(last);
  if (last || !bytes.empty()) chunks_.push_back({shard, std::move(bytes)});
  if (last) shards_[shard].reset();
}

std::vector<ShardedWriter::Chunk> ShardedWriter::Take(bool last) {
  if (last && dealer_.plan().count > 0) OpenUpTo(dealer_.plan().count - 1);
  for (size_t shard = 0; shard < shards_.size(); ++shard) Drain(shard, last);
  return std::exchange(chunks_, {});
}

}  // namespace tensorwire
