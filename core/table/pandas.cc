#include "tensorwire/table/pandas.h"

#include "tensorwire/base/json.h"

namespace tensorwire {

std::optional<RangeIndex> NamedRangeIndex(std::string_view metadata, uint64_t rows) {
  const Result<JsonValue> document = JsonValue::Parse(metadata);
  if (!document.ok() || (*document)["index_columns"].items().empty()) return std::nullopt;
  const JsonValue& index = (*document)["index_columns"].items()[0];
  const std::string name =
      index["name"].is(JsonValue::Type::kInteger) ? index["name"].ToText() : index["name"].text();
  const int64_t start = index["start"].integer();
  const int64_t stop = index["stop"].integer();
  const int64_t step = index["step"].integer();
  if (name.empty() || step == 0) return std::nullopt;
  // Unsigned, since the difference of two int64s may not be one.
  const uint64_t span = static_cast<uint64_t>(step > 0 ? stop : start) -
                        static_cast<uint64_t>(step > 0 ? start : stop);
  const uint64_t stride = step > 0 ? step : 0 - static_cast<uint64_t>(step);
  if (span / stride + (span % stride != 0 ? 1 : 0) != rows) return std::nullopt;
  return RangeIndex{name, start, step};
}

}  // namespace tensorwire
