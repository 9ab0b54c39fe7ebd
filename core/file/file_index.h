// Where each record of a data set is, and reading one by its number. The index takes 56 bytes for
// each 4 kB of data, or up to 32 kB of large data, and with a filter one bit for each record.

#pragma once

#include "tensorwire/base/archive.h"
#include "tensorwire/dataset/record_index.h"
#include "tensorwire/file/file_pump.h"

namespace tensorwire {

// It never changes, so threads may share it.
class FileIndex {
 public:
  // Reads the files once or, if that is enough, only ArrayRecord's footers. Of the options, `where`
  // and those about damage, compression, limits and allowances count.
  FileIndex(const Paths& paths, const FileOptions& options);
  // From what Save gave for the same files and options, in this build. The bytes are trusted.
  FileIndex(const Paths& paths, const FileOptions& options, Bytes saved);

  Buffer Save() const;
  // How many records are intact and are kept.
  uint64_t size() const { return state_.size; }
  // How many of those each of so many workers gets.
  std::vector<uint64_t> ShareSizes(uint64_t count, bool by_file) const;

 private:
  friend class RecordCursor;

  struct Block : FrameBlock {
    uint64_t first_intact;  // How many records of all the files come before it,
    uint64_t first_kept;    // and how many of those the filter keeps.
  };
  struct Point {
    void Transfer(Archive& archive) { archive(stored_offset, plain_offset, state); }

    uint64_t stored_offset = 0;
    uint64_t plain_offset = 0;
    std::string state;
  };
  struct File {
    void Transfer(Archive& archive) { archive(path, version, compression, restart_points); }

    std::string path;
    std::string version;
    Compression compression = Compression::kNone;
    std::vector<Point> restart_points;
  };
  struct State {
    void Transfer(Archive& archive) { archive(files, blocks, kept, size); }

    std::vector<File> files;
    std::vector<Block> blocks;
    std::vector<uint8_t> kept;  // A bit for each intact record, if there is a filter.
    uint64_t size = 0;
  };

  bool ReadFooters(const FileOptions& options);
  bool IsKept(uint64_t intact) const {
    return state_.kept.empty() || (state_.kept[intact / 8] >> intact % 8 & 1) != 0;
  }

  std::vector<FilePart> parts_;
  FileOptions options_;
  State state_;
};

// It keeps a few files open, so each thread and each process needs its own.
class RecordCursor {
 public:
  explicit RecordCursor(std::shared_ptr<const FileIndex> index) : index_(std::move(index)) {}

  // Checks the record's CRCs again. It lasts until the next call. In a gzip or zlib file, a jump
  // costs decompressing about 8 MiB at most.
  Record Read(uint64_t number);
  const std::string& path(const Place& place) const { return index_->parts_[place.file].path; }

 private:
  using Block = FileIndex::Block;
  struct OpenInput {
    uint32_t file = 0;
    std::unique_ptr<InputFile> input;
  };

  Record ReadPlain(const Block& block, uint64_t position);
  Record ReadCompressed(const Block& block, uint64_t position);
  const FilePart& UnchangedPart(uint32_t file) const;

  std::shared_ptr<const FileIndex> index_;
  const Block* block_ = nullptr;  // The last one that was read.
  OpenInput inputs_[16];
  ByteBuffer bytes_;
  std::optional<FilePump> pump_;  // It reads on through a compressed file.
  Place pump_place_;              // Of its last record.
};

}  // namespace tensorwire
