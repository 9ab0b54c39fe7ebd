// Cuts the files of a read into the parts that threads take. A plain file is cut at records. From
// anything unusual on, the rest of a file is one part, whose reader deals with it as it would in
// the whole file.

#pragma once

#include "tensorwire/file/file_part.h"
#include "tensorwire/file/options.h"

namespace tensorwire {

// Whether a walk along the headers tells how many records a read of all these will give.
bool HeadersCountRecords(std::span<const FilePart> parts, const FileOptions& options);

class PartSplitter {
 public:
  // Of files that follow one another.
  struct Cut {
    std::vector<FilePart> parts;
    uint32_t first_file = 0;
  };

  // With `batch_rows`, for which HeadersCountRecords must hold, every cut but the last has a
  // multiple of so many records. With `keeps_payload`, a file is cut only where both sides are
  // found to hold the same kind of Example.
  PartSplitter(std::vector<FilePart> parts, FileOptions options, std::optional<size_t> batch_rows,
               bool keeps_payload)
      : parts_(std::move(parts)),
        options_(std::move(options)),
        batch_rows_(batch_rows),
        keeps_payload_(keeps_payload) {}

  // Nothing after the last.
  std::optional<Cut> Next();

 private:
  bool MayCut(const FilePart& part, const Place& at) const;

  std::vector<FilePart> parts_;  // What is left of each.
  FileOptions options_;
  std::optional<size_t> batch_rows_;
  bool keeps_payload_;
  uint32_t file_ = 0;
  std::optional<FrameWalker> walker_;  // At the start of what is left of that file.
};

}  // namespace tensorwire
