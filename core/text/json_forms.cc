// The part of JsonReader that tells our own two forms from other objects, and reads protobuf's
// standard one. There a field may be spelled in either of two ways, and a null is an absent field.

#include <cmath>

#include "tensorwire/query/number.h"
#include "tensorwire/text/json_access.h"
#include "tensorwire/text/json_reader.h"

namespace tensorwire {
namespace {

// `field` is in camel case, and its only capital is the L of List.
bool Names(Json key, std::string_view field) {
  const std::string_view text = TextOf(key);
  const size_t capital = field.find('L');
  return text == field ||
         (capital != field.npos && text.size() == field.size() + 1 &&
          text == StrCat(field.substr(0, capital), "_l", field.substr(capital + 1)));
}

// Whether a message has no other field. `value` is then that field's, or null.
bool HasOnly(Json message, std::string_view field, Json& value) {
  value = nullptr;
  if (IsNull(message)) return true;
  if (!yyjson_is_obj(message)) return false;
  for (Json key = First(message), end = Next(message); key != end; key = Next(ValueOf(key))) {
    if (!Names(key, field)) return false;
    if (!IsNull(ValueOf(key))) value = ValueOf(key);
  }
  return true;
}

// In other records, what such keys hold are values or lists, and never maps of objects.
bool HasOnlyMap(Json message, std::string_view field, Json& map) {
  if (!HasOnly(message, field, map)) return false;
  if (map == nullptr) return true;
  if (!yyjson_is_obj(map)) return false;
  for (Json key = First(map), end = Next(map); key != end; key = Next(ValueOf(key))) {
    if (!yyjson_is_obj(ValueOf(key))) return false;
  }
  return true;
}

Result<std::vector<Json>> RepeatedField(Json message, std::string_view field) {
  Json list = nullptr;
  if (!HasOnly(message, field, list) || (list != nullptr && !yyjson_is_arr(list)))
    return Fail(Code::kMalformed, "expected an object with only the array \"", field, "\"");
  std::vector<Json> items;
  if (list != nullptr) AppendItems(list, items);
  return items;
}

bool IsBeyondFloats(const TextValue& value) {
  const double number =
      value.type == TextValue::kText ? ParseNumber(value.text).value_or(Number()).wide : value.real;
  return std::isinf(static_cast<float>(number)) && IsDigit(value.text.back());
}

}  // namespace

Status JsonReader::FindShape(Json record) {
  features_ = lists_ = nullptr;
  shape_ = Shape::kPayload;
  if (yyjson_is_str(record) && form_ == JsonForm::kProto) return {};
  if (!yyjson_is_obj(record)) {
    return Fail(Code::kMalformed,
                "each record must be an object, or with --format proto-json a payload in base64");
  }
  Json features = nullptr;
  Json context = nullptr;
  Json lists = nullptr;
  size_t known = 0;
  bool is_camel_case = true;
  for (Json key = First(record); known < SizeOf(record) && known < 2; key = Next(ValueOf(key))) {
    Json* part = Names(key, "features")       ? &features
                 : Names(key, "context")      ? &context
                 : Names(key, "featureLists") ? &lists
                                              : nullptr;
    if (part == nullptr) break;
    *part = ValueOf(key);
    is_camel_case &= TextOf(key) != "feature_lists";
    ++known;
  }

  if (known > 0 && known == SizeOf(record) && (features == nullptr || known == 1)) {
    // A table may well have a column named context, or in our own form a null named features.
    const bool is_all_null = IsNull(features) && IsNull(context) && IsNull(lists);
    const bool may_be_proto = !is_all_null || form_ == JsonForm::kProto ||
                              (!form_ && (features != nullptr || lists != nullptr));
    shape_ = features != nullptr ? Shape::kProtoExample : Shape::kProtoSequence;
    if (may_be_proto &&
        HasOnlyMap(features != nullptr ? features : context, "feature", features_) &&
        HasOnlyMap(lists, "featureList", lists_))
      return {};
    if (yyjson_is_obj(context) && yyjson_is_obj(lists) && is_camel_case) {
      shape_ = Shape::kSequence;
      features_ = context;
      lists_ = lists;
      return {};
    }
  }
  shape_ = Shape::kFlat;
  features_ = record;
  lists_ = nullptr;
  return {};
}

Status JsonReader::WriteProtoFeature(uint32_t column, Json feature, bool is_step) {
  Kind kind = Kind::kNone;
  Json list = nullptr;
  if (!yyjson_is_obj(feature)) return values_.Misfit(column, "must be an object");
  for (Json key = First(feature), end = Next(feature); key != end; key = Next(ValueOf(key))) {
    const Kind named = Names(key, "int64List")   ? Kind::kInt64
                       : Names(key, "floatList") ? Kind::kFloat
                       : Names(key, "bytesList") ? Kind::kBytes
                                                 : Kind::kNone;
    if (named == Kind::kNone)
      return values_.Misfit(
          column, StrCat("has ", Quoted(TextOf(key)), ", which is not a kind of feature"));
    if (IsNull(ValueOf(key))) continue;
    if (std::exchange(kind, named) != Kind::kNone) return values_.Misfit(column, "has two kinds");
    list = ValueOf(key);
  }

  TW_ASSIGN(const std::vector<Json> items, RepeatedField(list, "value"));
  std::vector<TextValue> values;
  for (const Json item : items) {
    TextValue& value = values.emplace_back(ToTextValue(item));
    if (yyjson_is_ctn(item) || IsNull(item) || (kind == Kind::kBytes && !yyjson_is_str(item)))
      return values_.Misfit(column, StrCat("has a value that is not ", KindName(kind)));
    if (kind == Kind::kBytes) value.type = TextValue::kBase64;
    if (kind == Kind::kFloat && IsBeyondFloats(value))
      return writer_.Misfit(column, value, "is too large for a float");
  }
  return is_step ? writer_.AddStep(column, kind, values) : writer_.AddFeature(column, kind, values);
}

Status JsonReader::WriteProtoList(uint32_t column, Json list) {
  TW_ASSIGN(const std::vector<Json> steps, RepeatedField(list, "feature"));
  for (const Json step : steps) TW_TRY(WriteProtoFeature(column, step, true));
  writer_.AddFeatureList(column);
  return {};
}

Result<Bytes> JsonReader::EncodeProto() {
  if (shape_ == Shape::kPayload) {
    payload_.Clear();
    if (AppendFromBase64(TextOf(series_.record()), payload_)) return Bytes(payload_.bytes());
    return Fail(Code::kMalformed, "the payload is not base64");
  }
  for (const Json map : {features_, lists_}) {
    if (map == nullptr) continue;
    TW_TRY(ForEachMember(JsonNames::kRoot, map, [&](uint32_t column, Json value) -> Status {
      if (FormOf(column) == ColumnForm::kSkipped) return {};
      return map == lists_ ? WriteProtoList(column, value)
                           : WriteProtoFeature(column, value, false);
    }));
  }
  return writer_.Finish(shape_ == Shape::kProtoExample ? Message::kExample
                                                       : Message::kSequenceExample);
}

}  // namespace tensorwire
