// The files that a read is of.

#pragma once

#include <filesystem>
#include <optional>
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
  // Throws a FileError if a file, or all of a set, is missing.
  Paths(const std::vector<std::string>& names);

  const std::vector<std::string>& files() const { return files_; }

  // The shards of named sets that are not there. Reading is then an error, unless that is allowed.
  const std::vector<std::string>& missing() const { return missing_; }

 private:
  std::vector<std::string> files_;
  std::vector<std::string> missing_;
};

// As in "train-00001-of-00004".
std::string ShardName(std::string_view stem, size_t index, size_t count);

// Nothing unless the name ends as a shard's does.
struct Shard {
  std::string_view stem;
  size_t count;
};
std::optional<Shard> ParseShard(std::string_view name);

}  // namespace tensorwire
