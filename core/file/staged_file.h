// A file that is written under another name, and appears whole or not at all.

#pragma once

#include <deque>
#include <filesystem>

#include "tensorwire/base/bytes.h"

namespace tensorwire {

class StagedFile {
 public:
  // Throws if what has that name is not a regular file that may be written. A link is followed.
  explicit StagedFile(std::string path);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  // Discards it, unless it has been published.
  ~StagedFile();

  // It is open only during a call, so there may be any number of these.
  void Append(Bytes bytes) { Write(bytes, false); }
  // Waits until the disk has them, makes them appear, and removes the files that they replace under
  // other names. If any of that fails, all is put back as it was.
  static void PublishAll(std::deque<StagedFile>& files, std::span<const std::string> replaced);

 private:
  void Write(Bytes bytes, bool syncs);

  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
};

}  // namespace tensorwire
