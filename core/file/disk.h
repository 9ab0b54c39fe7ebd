// The little that this folder asks of the file system. Each function throws a FileError.

#pragma once

#include <cstdio>
#include <memory>

#include "tensorwire/dataset/found_files.h"

namespace tensorwire {

class InputFile {
 public:
  explicit InputFile(std::string path, uint64_t offset = 0);

  void Seek(uint64_t offset);
  // Returns how many bytes there were, which is fewer only at the end.
  size_t Read(uint8_t* to, size_t size);

 private:
  struct Closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  std::string path_;
  std::unique_ptr<std::FILE, Closer> file_;
};

// Of a file of metadata, which may have up to `most` bytes.
std::string ReadWholeFile(const std::string& path, uint64_t most = uint64_t{1} << 26);

// The paths of what is in the folder that holds this path, in order. None if it cannot be listed.
std::vector<std::string> FilesBeside(const std::string& path);

// The files that these names stand for, as Paths describes them.
FoundFiles FindFiles(std::span<const std::string> names);

// Follows the headers of a plain file's frames from `from`, without checking their payloads. It
// stops at that record or past that offset, or earlier at the end of the file or at anything but a
// header.
Place WalkFrames(const std::string& path, Place from, uint64_t record,
                 uint64_t offset = UINT64_MAX);

}  // namespace tensorwire
