#include "tensorwire/text/json_columns.h"

#include "tensorwire/text/json_access.h"

namespace tensorwire {

void JsonColumns::Observe(uint32_t column, Json value, int depth) {
  if (!yyjson_is_arr(value)) return ObserveValue(column, ToTextValue(value), evidence_);
  if (depth == 2) return evidence_.Note(column, Sign::kUnsupported, kTooDeep);
  if (depth == 1) evidence_.Note(column, Sign::kListOfLists);
  for (Json item = First(value), end = Next(value); item != end; item = Next(item))
    Observe(column, item, depth + 1);
}

[[gnu::cold]] Status JsonColumns::Misfit(uint32_t column, std::string_view problem) const {
  const std::string& name = table_.columns[column].name;
  return Fail(Code::kMismatch, Quoted(name), " ", problem).WithFeature(name);
}

Result<std::span<const TextValue>> JsonColumns::ValuesOf(uint32_t column,
                                                         std::span<const Json> items) {
  values_.clear();
  values_.reserve(items.size());
  for (const Json item : items) {
    values_.push_back(ToTextValue(item));
    if (values_.back().type == TextValue::kNull && !IsNull(item))
      return Misfit(column, "has a list or an object where a value must be");
  }
  return std::span<const TextValue>(values_);
}

Status JsonColumns::Write(uint32_t column, Json value, bool as_feature_list) {
  if (!as_feature_list) {
    // Exports write a single value as a list of one.
    const TextValue single =
        ToTextValue(yyjson_is_arr(value) && SizeOf(value) == 1 ? First(value) : value);
    if (single.type != TextValue::kNull) return writer_.AddValue(column, single);
  }
  if (IsNull(value))
    return as_feature_list ? Status() : writer_.AddFeature(column, Kind::kNone, {});
  if (as_feature_list && !yyjson_is_arr(value))
    return Misfit(column, "is a feature list, so it must be a list of steps");
  items_.clear();
  AppendItems(value, items_);
  return WriteItems(column, items_, as_feature_list);
}

[[gnu::noinline]] Status JsonColumns::WriteItems(uint32_t column, std::span<const Json> items,
                                                 bool as_feature_list) {
  if (!as_feature_list) {
    TW_ASSIGN(const std::span<const TextValue> values, ValuesOf(column, items));
    return writer_.AddFeature(column, table_.columns[column].kind, values);
  }
  for (const Json step : items) {
    step_items_.clear();
    AppendItems(step, step_items_);
    TW_TRY(IsNull(step) ? writer_.AddStep(column, Kind::kNone, {})
                        : WriteStep(column, step_items_));
  }
  writer_.AddFeatureList(column);
  return {};
}

Status JsonColumns::WriteStep(uint32_t column, std::span<const Json> items) {
  TW_ASSIGN(const std::span<const TextValue> values, ValuesOf(column, items));
  return writer_.AddStep(column, table_.columns[column].kind, values);
}

}  // namespace tensorwire
