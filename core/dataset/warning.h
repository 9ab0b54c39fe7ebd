// What opening a data set has to say. The host decides which of these stop a job, by its `allow`.

#pragma once

#include <string>
#include <vector>

namespace tensorwire {

struct Warning {
  enum Code : uint8_t {
    kMissingShards,
    kSomeShards,  // Only some shards of a set were named, and the others may exist.
    kDoubledFiles,
    kShardLength,  // A shard has another number of records than its metadata says.
    kNote,
  };
  static constexpr size_t kMostFiles = 1000;

  Code code = kNote;
  std::string message;
  std::vector<std::string> files;
};

}  // namespace tensorwire
