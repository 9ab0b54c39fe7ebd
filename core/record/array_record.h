// ArrayRecord, which Grain and TFDS use: Riegeli chunks of records, and two more at the end.
//
//   footer      a record of metadata, and one for each chunk: its place, size and records
//   postscript  at the start of the last block, three times over: the footer's place, and a number
//
// To the rest of the core it is a compressed TFRecord file. So the offset of a record is the one
// that it would have in TFRecord.

#pragma once

#include <vector>

#include "tensorwire/record/decompressor.h"
#include "tensorwire/record/riegeli.h"

namespace tensorwire {

inline constexpr uint64_t kPostscriptMagic = 0x71930E704FDAE05E;

// It gives frames, and can restart at any chunk. A file that ends before its postscript is
// truncated, and one whose footer does not list its chunks is damaged.
std::unique_ptr<Decompressor> MakeArrayRecordReader(uint64_t max_record_bytes);

// Neighbouring chunks, from which reading can begin.
struct ArrayRecordBlock {
  uint64_t stored_offset = 0;
  Place first;
  uint64_t size = 0;  // As frames.
  uint64_t records = 0;
};

struct ArrayRecordIndex {
  // If not 0, there are no blocks: ask again, with so many of the file's last bytes.
  uint64_t tail_size = 0;
  std::vector<ArrayRecordBlock> blocks;
};

// From the end of a file, which may be empty at first. Nothing if the file is no ArrayRecord or its
// footer is not sound, so that only reading it through can tell what it holds.
std::optional<ArrayRecordIndex> ReadArrayRecordIndex(Bytes tail, uint64_t file_size,
                                                     uint64_t max_record_bytes);

// Writes a chunk for each record, as Grain needs. It keeps about 12 bytes for each, for the footer.
class ArrayRecordWriter {
 public:
  // `compress` may be empty.
  explicit ArrayRecordWriter(riegeli::Compress compress);

  // Takes the next piece of a series of whole frames, which are trusted, and gives the next bytes
  // of the file. With `last`, its end.
  Buffer Add(Bytes frames, bool last);

 private:
  void AddChunk(riegeli::ChunkType type, uint64_t records, uint64_t decoded_size);
  void AddRecords(Bytes sizes, Bytes values, uint64_t count, bool is_compressed);
  void PadToBlock();
  void Finish();

  riegeli::Compress compress_;
  uint64_t position_ = 0;
  uint64_t records_ = 0;
  ByteBuffer pending_;
  ByteBuffer data_;
  ByteBuffer out_;
  ByteBuffer entry_sizes_;
  ByteBuffer entries_;
};

}  // namespace tensorwire
