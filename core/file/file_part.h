// A file or a byte range of one, and where its records begin.

#pragma once

#include <functional>

#include "tensorwire/file/storage.h"
#include "tensorwire/record/record_reader.h"

namespace tensorwire {

struct FilePart {
  std::unique_ptr<InputFile> Open(Storage::Access access = Storage::Access::kInOrder) const {
    return storage->Open(location(), access);
  }
  Storage::Entry Find() const { return storage->Find(location()).value_or(Storage::Entry()); }
  bool is_compressed() const {
    return compression.value_or(Compression::kNone) != Compression::kNone;
  }
  const std::string& location() const { return copy.empty() ? path : copy; }

  std::string path;
  Place start;  // Of its first record.
  uint64_t end = UINT64_MAX;
  // How many metadata says that the file has. It is checked at `end`.
  std::optional<uint64_t> records;
  // For a part of a compressed file.
  std::optional<Compression> compression;
  RestartPoint restart;
  std::shared_ptr<Storage> storage = Disk();
  std::string copy;  // If `path` is a table, the TFRecord file that has its rows.
};

// Follows the headers of a plain file's frames, without checking their payloads. Nothing else tells
// a record from a payload that holds records.
class FrameWalker {
 public:
  // `poll` is called before each read, and may throw.
  explicit FrameWalker(const FilePart& part, std::function<void()> poll = nullptr);

  // Whether a whole frame begins here. None does at the part's end, at damage, in a compressed file
  // or in a pipe.
  bool HasFrame();
  // Moves over one frame, if there is one.
  bool Step();
  const Place& place() const { return place_; }
  bool IsAtEnd() const { return file_ && place_.offset == end_; }

 private:
  std::function<void()> poll_;
  std::unique_ptr<InputFile> file_;
  Place place_;
  uint64_t end_ = 0;
  uint64_t frame_size_ = 0;  // Of the last one that HasFrame has found.
  ByteBuffer chunk_;
  uint64_t chunk_offset_ = 0;
};

// Parts of about so many bytes, which together have each record once. From damage on the rest is
// one part, whose reader deals with that as it would in the whole file.
std::vector<FilePart> SplitPart(const FilePart& part, uint64_t bytes,
                                const std::function<void()>& poll = nullptr);

}  // namespace tensorwire
