// What a host has found under the names that it was given. dataset.h decides what to read of that.

#pragma once

#include <functional>

#include "tensorwire/base/status.h"
#include "tensorwire/dataset/warning.h"

namespace tensorwire {

// A name that stands for several files: a folder, a glob or a shard set.
struct Search {
  std::string name;
  std::optional<std::string>
      split;  // Of FOLDER:split, with any slices. The files are still all the folder's.
};

struct FoundFile {
  std::string name;  // Empty if it is not a whole file that has one, as for a pipe.
  std::optional<uint32_t>
      search;  // Nothing if it was named outright. The files of a search are adjacent.
  std::optional<uint64_t> size;
  std::string identity;    // The same for every name of one file, or empty if that cannot be told.
  bool is_hidden = false;  // It is data only if TFDS's metadata lists it.
};

struct FoundFiles {
  std::vector<Search> searches;
  std::vector<FoundFile> files;
  // Whether it is known that there is no file of this name, in the place where that file is.
  std::function<bool(uint32_t file, const std::string& name)> lacks;
};

// Shards that are missing among some of the files, and files that repeat each other. The sets of
// files for which `is_listed` holds are not checked, since their metadata decides.
void AddShardWarnings(const FoundFiles& found, std::span<const uint32_t> files,
                      const std::function<bool(uint32_t file)>& is_listed,
                      std::vector<Warning>& warnings);

// For a shard that was read to its end with no damage. One that was cut between two records has
// none.
Warning WrongLength(const std::string& name, uint64_t records, uint64_t expected);

}  // namespace tensorwire
