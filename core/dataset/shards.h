// Shard sets, whose files are named STEM-00000-of-00004 with any extension.

#pragma once

#include "tensorwire/base/status.h"
#include "tensorwire/dataset/warning.h"

namespace tensorwire {

// It borrows from the name that it was parsed from.
struct Shard {
  // As in "train@4.gz".
  std::string SetName() const { return StrCat(stem, "@", count, extension); }

  std::string_view stem;
  uint64_t index = 0;
  uint64_t count = 0;
  size_t width = 0;  // How many digits the count is written with.
  std::string_view extension;
};

std::optional<Shard> ParseShard(std::string_view name);
// As in "train-00001-of-00004".
std::string ShardName(std::string_view stem, uint64_t index, uint64_t count, size_t width = 5);
// A table's extension stays at the end, as in "train-00001-of-00004.jsonl.gz".
std::string TableShardName(std::string_view path, uint64_t index, uint64_t count);
// Whether the file has the name of a shard that an output to `path` may write.
bool IsShardOf(std::string_view name, std::string_view path);
// "train@4" stands for the shards with any one extension, and "train@4.gz" for those with that one.
std::optional<Shard> ParseSetName(std::string_view name);

// The shards of the set `name` among some files, with their companions. Fails if there are several
// sets.
Result<std::vector<std::string>> ShardsOfSet(std::string_view name,
                                             std::span<const std::string> files);

// What two copies of one data set have in common, even if one is compressed or is a single file.
std::string BaseName(std::string_view name);
// The sets and single files among these, as in "train@2 and train".
std::string NamesOfCopies(std::span<const std::string> files);

// An output's number of shards, if that is not known before it is written.
inline constexpr uint64_t kSomeShards = UINT64_MAX;

// Those of the other files in an output's folder that would repeat its records. `shards` is 0 for a
// single file.
std::vector<std::string> CopiesBeside(std::string_view path, uint64_t shards,
                                      std::span<const std::string> files);

struct Replacement {
  std::vector<std::string> replaced;  // To be removed when the output appears.
  std::optional<Warning> staying;
};
// With `overwrite`, the earlier shards of that very name are replaced. Any other copy stays.
Replacement ReplacementOf(std::string_view path, std::span<const std::string> copies,
                          bool overwrite);

}  // namespace tensorwire
