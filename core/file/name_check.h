// At the end of a read: whether some record had each name that the read mentions.

#pragma once

#include <set>

#include "tensorwire/file/options.h"
#include "tensorwire/file/paths.h"
#include "tensorwire/pipeline/pipeline.h"

namespace tensorwire {

class SeenNames {
 public:
  SeenNames() = default;
  explicit SeenNames(Pipeline& pipeline);

  void Add(const SeenNames& other);
  // Throws or warns, as the options allow. The last of `required` is their filter, if they have
  // one. Nothing allows one of `keys` to be missing.
  void Check(const FileOptions& options, std::span<const Expression> required,
             std::span<const std::string> keys) const;

 private:
  std::set<std::string> names_;
  std::vector<uint8_t> kinds_;  // Those that the filter has met under each of its names.
};

// The same check of the filter's names and the selected ones, before a read. It reads only until it
// has seen them all.
void CheckNamesAhead(const Paths& paths, const FileOptions& options);

}  // namespace tensorwire
