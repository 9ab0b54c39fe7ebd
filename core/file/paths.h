// The files that a read is of.

#pragma once

#include <filesystem>

#include "tensorwire/dataset/warning.h"
#include "tensorwire/detect/declared_tensor.h"
#include "tensorwire/record/record_reader.h"

namespace tensorwire {

// A file, or the frames in one byte range of it.
struct FilePart {
  std::string path;
  Place start;  // Of its first record.
  uint64_t end = UINT64_MAX;
  std::optional<uint64_t>
      records;  // How many metadata says that the file has. It is checked at `end`.
  // For a part of a compressed file.
  std::optional<Compression> compression;
  RestartPoint restart;
};

// One name or several. Each is a file; a folder, for every file under it but hidden ones and
// companions; a shard set such as "train@4" or "train@4.gz"; or a split or a slice of a TFDS
// folder, such as "mnist/3.0.1:train[:80%]". A path that exists wins over the other readings.
class Paths {
 public:
  Paths(const char* name) : Paths({std::string(name)}) {}
  Paths(const std::string& name) : Paths({name}) {}
  Paths(const std::filesystem::path& name) : Paths({name.string()}) {}
  Paths(std::initializer_list<std::string> names) : Paths(std::vector<std::string>(names)) {}
  // Throws a FileError if a name stands for no file.
  Paths(const std::vector<std::string>& names);

  std::vector<std::string> files() const;
  const std::vector<FilePart>& parts() const { return parts_; }
  // A read throws those about missing and doubled shards, unless they are allowed.
  const std::vector<Warning>& warnings() const { return warnings_; }
  // Throws if a TFDS folder of several splits was named without one.
  void RequireOneSplit() const;
  // What TFDS's metadata says of the features, in the byte order of their names. Nothing unless it
  // says the same for all the files. Throws if it cannot be read.
  std::vector<DeclaredTensor> Declared() const;

 private:
  std::vector<FilePart> parts_;
  std::vector<Warning> warnings_;
  std::exception_ptr mixed_splits_;
  std::vector<std::string>
      metadata_;  // The distinct dataset_info.json of the parts; empty for one that has none.
};

}  // namespace tensorwire
