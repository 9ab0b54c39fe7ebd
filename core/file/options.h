#pragma once

#include <functional>
#include <vector>

#include "tensorwire/base/limits.h"
#include "tensorwire/record/record.h"

namespace tensorwire {

// Says that what would otherwise be an error is meant, as `--allow` does.
struct Allow {
  bool missing_shards = false;
  bool doubled_files = false;
  bool unknown_features = false;
};

struct FileOptions {
  // Keeps the records for which this expression holds, such as "fare > 40" (docs/expressions.md).
  std::string where;
  // The features and feature lists to decode. By default, all.
  std::optional<std::vector<std::string>> features;
  // Of the records that are intact and are kept.
  uint64_t skip = 0;
  uint64_t limit = UINT64_MAX;
  BatchSize batch_size;
  // By default it is found from each file's content.
  std::optional<Compression> compression;
  Limits limits;
  // With this, damage is reported here and skipped. Without, it is thrown.
  std::function<void(const std::string& path, const Damage& damage)> on_damage;
  // Is told of what `allow` permits, and of a name in `features` that no record had.
  std::function<void(const std::string& message)> on_warning;
  Allow allow;
};

}  // namespace tensorwire
