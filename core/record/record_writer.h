// Frames and compresses records into bytes that the caller takes away, for one file or for shards.
// The same records and options always give the same bytes.

#pragma once

#include <memory>
#include <vector>

#include "tensorwire/base/limits.h"
#include "tensorwire/record/record.h"

namespace tensorwire {

// Fails for one that is only read, or is not for this format.
Status CheckWrittenCompression(Compression compression, bool is_array_record);

class RecordWriter {
 public:
  explicit RecordWriter(Compression compression = Compression::kNone);
  RecordWriter(const RecordWriter&) = delete;
  RecordWriter& operator=(const RecordWriter&) = delete;
  ~RecordWriter();

  void Write(Bytes payload);
  // Adds bytes that are framed already.
  void WriteFramed(Bytes frames) { frames_.Append(frames); }
  // The next bytes of the file. With `last`, its end: nothing more may be written.
  Buffer Take(bool last);

 private:
  std::unique_ptr<class Deflater> deflater_;
  ByteBuffer frames_;
};

struct ShardPlan {
  // So many shards. Records are dealt out in turn or, if their number is known, in equal runs.
  uint64_t count = 1;
  uint64_t expected_records = 0;
  // Or, with a count of 0: as many as it takes to keep each within these. Bytes are uncompressed,
  // and a record that is larger gets a shard of its own.
  uint64_t max_records = UINT64_MAX;
  uint64_t max_bytes = UINT64_MAX;
};

// The shard of each record in turn.
class ShardDealer {
 public:
  explicit ShardDealer(const ShardPlan& plan) : plan_(plan) {}

  const ShardPlan& plan() const { return plan_; }
  uint64_t records() const { return records_; }
  size_t Next(uint64_t frame_size);

 private:
  ShardPlan plan_;
  size_t shard_ = 0;
  uint64_t records_ = 0;
  uint64_t shard_records_ = 0;
  uint64_t shard_bytes_ = 0;
};

class ShardedWriter {
 public:
  struct Chunk {
    size_t shard;
    Buffer bytes;
  };

  ShardedWriter(Compression compression, const ShardPlan& plan, const Limits& limits = {});

  // Fails for a record that a reader with the same limits would refuse.
  Status Write(Bytes payload);
  // Takes the next piece of a series of whole frames, which are trusted. A piece may end anywhere:
  // returns how much of it was used, and the next must begin with the rest, part of a header.
  Result<size_t> WriteFramed(Bytes piece);
  // The next bytes of the shards. With `last` every shard has had a chunk, if only an empty one.
  std::vector<Chunk> Take(bool last);

 private:
  Status BeginRecord(uint64_t size);
  void OpenUpTo(size_t shard);
  void Drain(size_t shard, bool last);

  Compression compression_;
  ShardDealer dealer_;
  uint64_t max_record_bytes_;
  std::vector<std::unique_ptr<RecordWriter>> shards_;  // Null once finished.
  std::vector<Chunk> chunks_;
  size_t shard_ = 0;  // Of the last record.
  uint64_t frame_left_ = 0;
};

}  // namespace tensorwire
