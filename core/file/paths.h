// The files that a read is of.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tensorwire {

// One name or several. "train@4" stands for train-00000-of-00004 to train-00003-of-00004, and
// "train@4.gz" for those with that ending, unless a file has that very name.
class Paths {
 public:
  Paths(const char* name) : Paths({std::string(name)}) {}
  Paths(const std::string& name) : Paths({name}) {}
  Paths(const std::filesystem::path& name) : Paths({name.string()}) {}
  Paths(std::initializer_list<std::string> names) : Paths(std::vector<std::string>(names)) {}
  // Throws a FileError if any file or shard is missing, so that nothing is read of half a set.
  Paths(const std::vector<std::string>& names);

  const std::vector<std::string>& files() const { return files_; }

 private:
  std::vector<std::string> files_;
};

// As in "train-00001-of-00004".
std::string ShardName(std::string_view stem, size_t index, size_t count);

}  // namespace tensorwire
