// The commonest figures of `stats` and `check`, as plain structs. reports.h has all of them.

#pragma once

#include <variant>

#include "tensorwire/example/example_view.h"
#include "tensorwire/file/error.h"
#include "tensorwire/file/options.h"
#include "tensorwire/file/paths.h"

namespace tensorwire {

// A string is cut to its first 256 bytes.
using FeatureValue = std::variant<int64_t, float, std::string>;

// From `values` on, the figures are of its commonest kind.
struct FeatureFigures {
  std::string name;
  bool is_list = false;
  Kind kind = Kind::kNone;
  uint64_t present = 0;
  uint64_t empty = 0;
  uint64_t values = 0;
  uint64_t nan = 0;
  uint64_t infinite = 0;
  // Of the finite numbers, if there are any. The deviation is that of the population.
  std::optional<double> mean;
  std::optional<double> deviation;
  std::optional<FeatureValue> min;
  std::optional<FeatureValue> max;
  std::vector<FeatureValue> quantiles;  // At 1, 25, 50, 75 and 99 percent.
  // Past 10,000 distinct values, `distinct` and `quantiles` are estimates, and `top` is empty.
  bool is_exact = true;
  uint64_t distinct = 0;
  std::vector<std::pair<FeatureValue, uint64_t>> top;
};

struct FileStatistics {
  // Of the feature, or else the feature list, of that name. Throws if no record has it.
  const FeatureFigures& operator[](std::string_view name) const;

  uint64_t records = 0;
  std::vector<FeatureFigures> features;
};

FileStatistics ComputeStatistics(const Paths& paths, const FileOptions& options = {},
                                 size_t top = 20);

struct FileFinding {
  std::string check;    // "kind", "nan", "length", "image", "box", "sparse", "require" or "shards".
  std::string feature;  // Empty if it is about whole records.
  uint64_t count = 0;
  std::vector<std::pair<std::string, uint64_t>> records;  // The first 20: path and number.
  std::string message;
};

// `required` are expressions that every record must meet.
std::vector<FileFinding> CheckData(const Paths& paths, const FileOptions& options = {},
                                   const std::vector<std::string>& required = {});

}  // namespace tensorwire
