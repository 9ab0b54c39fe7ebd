// The files that a read is of.

#pragma once

#include <filesystem>

#include "tensorwire/dataset/formats.h"
#include "tensorwire/detect/declared_tensor.h"
#include "tensorwire/file/file_part.h"
#include "tensorwire/file/find.h"

namespace tensorwire {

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
  // Files in any storage. Without a format, their names and first bytes say which they have.
  // Any other than TFRecord must be imported (import.h) before it is read.
  Paths(std::span<const std::string> names, const std::shared_ptr<Storage>& storage,
        std::optional<Format> format = Format::kTfRecord);
  // Just these, with the warnings and the metadata of `whole`.
  Paths(std::vector<FilePart> parts, const Paths& whole);

  std::vector<std::string> files() const;
  const std::vector<FilePart>& parts() const { return parts_; }
  Format format() const { return format_; }
  // For each part of a table, what its folders that are named key=value say.
  const std::vector<FolderValues>& folder_values() const { return folder_values_; }
  // A read throws those about missing and doubled shards, unless they are allowed.
  const std::vector<Warning>& warnings() const { return warnings_; }
  // Throws if a TFDS folder of several splits was named without one.
  void RequireOneSplit() const;
  // What TFDS's metadata says of the features, in the byte order of their names. Nothing unless it
  // says the same for all the files. Throws if it cannot be read.
  std::vector<DeclaredTensor> Declared() const;

 private:
  std::shared_ptr<Storage> storage_;
  Format format_ = Format::kTfRecord;
  std::vector<FilePart> parts_;
  std::vector<FolderValues> folder_values_;
  std::vector<Warning> warnings_;
  std::exception_ptr mixed_splits_;
  // The distinct dataset_info.json of the parts; empty for one that has none.
  std::vector<std::string> metadata_;
};

}  // namespace tensorwire
