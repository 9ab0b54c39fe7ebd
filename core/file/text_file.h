// A text file as blocks of UTF-8, whatever its compression. A place in it is an offset in that
// UTF-8, whose line is counted only if a message needs it.

#pragma once

#include "tensorwire/file/import.h"
#include "tensorwire/record/decompressor.h"

namespace tensorwire {

class TextFile {
 public:
  // Both must outlive it. It begins at that offset, and never has a byte order mark.
  TextFile(const FilePart& part, const ImportOptions& options, uint64_t begin = 0);

  // Appends the next whole characters, at least `size` bytes of them unless the file ends. Returns
  // whether it has.
  bool Read(size_t size, ByteBuffer& out);

  // These two read the file from its start. Lines count from 1.
  static uint64_t LineAt(const FilePart& part, const ImportOptions& options, uint64_t offset);
  static uint64_t OffsetOf(const FilePart& part, const ImportOptions& options, uint64_t line);

 private:
  bool ReadPlain(ByteBuffer& out);
  // Reads up to the start of that line or to that offset, and gives the line and the offset there.
  std::pair<uint64_t, uint64_t> FindLine(uint64_t line, uint64_t offset);

  const FilePart& part_;
  const ImportOptions& options_;
  std::unique_ptr<InputFile> file_;
  uint64_t offset_ = 0;
  bool has_all_input_ = false;
  std::unique_ptr<Decompressor> codec_;
  ByteBuffer compressed_;
  Transcoder transcoder_;
  ByteBuffer text_;  // It has not been given yet.
  uint64_t to_skip_;
  bool is_at_start_ = true;
};

}  // namespace tensorwire
