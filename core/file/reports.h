// What `schema --json`, `stats --json` and `check --json` print, from one pass over every record.
// docs/statistics.md has the fields. The options `shuffle` and `shard` do not apply.

#pragma once

#include "tensorwire/base/json.h"
#include "tensorwire/file/error.h"
#include "tensorwire/file/options.h"
#include "tensorwire/file/paths.h"

namespace tensorwire {

JsonValue SchemaReport(const Paths& paths, const FileOptions& options = {});

struct StatisticsOptions {
  std::optional<std::string> by;  // Also gives the figures for each value of this feature.
  size_t top = 20;                // How many of each feature's commonest values to give.
};

// Its text can be saved, and be the reference of a later check in any host.
JsonValue StatisticsReport(const Paths& paths, const FileOptions& options = {},
                           const StatisticsOptions& wanted = {});

struct Checks {
  std::vector<std::string> require;  // Expressions that every record must meet.
  // The reference: a data set, or else its statistics. `where`, `skip` and `limit` do not apply to
  // it.
  std::optional<Paths> against;
  std::optional<JsonValue> against_statistics;
  std::optional<FileOptions> against_options;  // For a reference that is read in its own way.
  std::vector<std::string> ignore;  // Findings to leave out, each as CHECK or CHECK:FEATURE.
  double max_drift = 0.1;
  // Finds repeated records, or those with the same values under these names. This and a reference
  // that is data take 24 bytes of memory for each record.
  bool unique = false;
  std::vector<std::string> unique_by;
};

JsonValue CheckReport(const Paths& paths, const FileOptions& options = {},
                      const Checks& checks = {});

}  // namespace tensorwire
