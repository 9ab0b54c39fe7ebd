// Riegeli's container, in which ArrayRecord is stored. A file is a series of chunks, each a header
// and data. At every multiple of 64 KiB a block header interrupts them, and says where the chunk
// around it begins and ends. All three have hashes. Numbers are little-endian.
//
//   block header   hash (8), distance back to the chunk's start (8), and on to its end (8)
//   chunk header   hash (8), data's size (8) and hash (8), type (1), records (7), their size (8)
//   records' data  compression (1), the size of the next part, the records' sizes, the records

#pragma once

#include <functional>

#include "tensorwire/base/buffer.h"
#include "tensorwire/base/status.h"

struct ZSTD_DCtx_s;

namespace tensorwire::riegeli {

inline constexpr uint64_t kBlockSize = 1 << 16;
inline constexpr size_t kBlockHeaderSize = 24;
inline constexpr size_t kChunkHeaderSize = 40;
// The hash of every file's first block header.
inline constexpr std::string_view kMagic = "\x83\xAF\x70\xD1\x0D\x88\x4A\x3F";

enum class ChunkType : uint8_t {
  kSignature = 's',
  kPadding = 'p',
  kRecords = 'r',
  kTransposed = 't'
};

struct Chunk {
  uint64_t begin = 0;  // In its file.
  ChunkType type = ChunkType::kPadding;
  uint64_t records = 0;
  uint64_t decoded_size = 0;
  Bytes data;
};

// Where it ends, with its block headers and padding.
uint64_t ChunkEnd(uint64_t begin, uint64_t data_size, uint64_t records);
// Returns where it ends.
uint64_t AppendChunk(const Chunk& chunk, ByteBuffer& out);

// Appends one zstd frame.
using Compress = std::function<void(Bytes plain, ByteBuffer& out)>;
// Appends the data of a chunk of records. `sizes` are varints, and `compress` may be empty.
void AppendRecordsData(Bytes sizes, Bytes values, const Compress& compress, ByteBuffer& out);

// Cuts a file into chunks, and checks every hash. After a fault it goes on from the next chunk that
// it can find. Time is linear in the input.
class ChunkReader {
 public:
  explicit ChunkReader(uint64_t max_bytes) : max_bytes_(max_bytes) {}

  // The input begins with a chunk at this place. Call it first.
  void StartAt(uint64_t position) { position_ = next_ = position; }
  bool is_between_chunks() const { return position_ == next_ && !is_lost_; }
  // Moves `input` past what it is done with. False if it needs more, or with `last` is at the end.
  Result<bool> Next(Bytes& input, bool last);
  // Its data lasts until the next call, and no longer than the input. After a fault, `records` is
  // how many were lost, as far as that is known.
  const Chunk& chunk() const { return chunk_; }

 private:
  bool SkipToNextChunk(Bytes& input);
  Bytes Content(Bytes input, size_t skipped, size_t size);

  uint64_t max_bytes_;
  uint64_t position_ = 0;  // Of the input.
  uint64_t next_ = 0;      // Of the next chunk or, if it is lost, the next block header.
  bool is_lost_ = false;
  uint64_t blocks_checked_ = 0;  // Up to here.
  Chunk chunk_;
  ByteBuffer joined_;
};

// The records of a chunk of the type kRecords.
class RecordsDecoder {
 public:
  explicit RecordsDecoder(uint64_t max_bytes) : max_bytes_(max_bytes) {}

  // After success, Next gives each record in turn. They last as long as the chunk's data.
  Status Decode(const Chunk& chunk);
  Bytes Next();
  void Rewind() { rest_ = whole_; }

 private:
  struct Parts {
    Bytes sizes;
    Bytes values;
  };
  struct Release {
    void operator()(ZSTD_DCtx_s* context) const;
  };

  bool Expand(uint8_t compression, uint64_t most, Bytes& part, ByteBuffer& room);

  uint64_t max_bytes_;
  std::unique_ptr<ZSTD_DCtx_s, Release> zstd_;
  ByteBuffer rooms_[2];
  Parts whole_;
  Parts rest_;
};

}  // namespace tensorwire::riegeli
