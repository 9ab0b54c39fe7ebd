// From names to the files that they stand for. dataset/dataset.h decides which of those to read.

#pragma once

#include "tensorwire/dataset/found_files.h"
#include "tensorwire/file/storage.h"

namespace tensorwire {

struct FoundSources : FoundFiles {
  std::vector<std::string> roots;  // For each search, the folder that it is of.
};

// Each name is a file, a folder, a TFDS split, a shard set or a glob, in that order of precedence.
// Throws if one stands for no file. The storage must outlive the result.
FoundSources FindFiles(Storage& storage, std::span<const std::string> names);

// The paths of what is in the folder that holds this path, in order. None if it cannot be listed.
std::vector<std::string> FilesBeside(Storage& storage, const std::string& path);

bool IsFolder(Storage& storage, const std::string& path);

// Of a file of metadata, which may have up to `most` bytes.
std::string ReadWholeFile(Storage& storage, const std::string& path,
                          uint64_t most = uint64_t{1} << 26);

}  // namespace tensorwire
