// JSON values and lists of them as features, whether they come from a JSON file or a CSV cell.

#pragma once

#include "tensorwire/text/json_parser.h"
#include "tensorwire/text/row_writer.h"

namespace tensorwire {

inline constexpr std::string_view kTooDeep = "lists in lists in lists";

class JsonColumns {
 public:
  // It keeps all three.
  JsonColumns(const TextTable& table, Observer& evidence, RowWriter& writer)
      : table_(table), evidence_(evidence), writer_(writer) {}

  // The value holds no objects.
  void Observe(uint32_t column, Json value, int depth = 0);

  // A null is a feature with no kind, or no feature list at all.
  Status Write(uint32_t column, Json value, bool as_feature_list);
  // The same for the items of a list.
  Status WriteItems(uint32_t column, std::span<const Json> items, bool as_feature_list);
  // One step, for the writer's AddFeatureList to collect.
  Status WriteStep(uint32_t column, std::span<const Json> items);

  // The items as values, until the next call. Fails if one is a list or an object.
  Result<std::span<const TextValue>> ValuesOf(uint32_t column, std::span<const Json> items);
  // An error about a column.
  Status Misfit(uint32_t column, std::string_view problem) const;

 private:
  const TextTable& table_;
  Observer& evidence_;
  RowWriter& writer_;
  std::vector<Json> items_;
  std::vector<Json> step_items_;
  std::vector<TextValue> values_;
};

}  // namespace tensorwire
