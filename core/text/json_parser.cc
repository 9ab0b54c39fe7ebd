#include "tensorwire/text/json_parser.h"

#include <algorithm>
#include <cmath>

#include "tensorwire/base/text.h"
#include "tensorwire/text/json_access.h"

namespace tensorwire {

ParsedJson JsonParser::Parse(char* text, size_t size) {
  // yyjson makes one allocation, which it may enlarge. Every call gets the same memory.
  static constexpr auto kEnlarge = [](void* context, void* /*old*/, size_t used,
                                      size_t wanted) -> void* {
    auto& parser = *static_cast<JsonParser*>(context);
    ByteBuffer& values = parser.values_;
    // At first it guesses from the size of the text, and touches only what it needs of that.
    if (used > parser.most_values_ * sizeof(yyjson_val)) return nullptr;
    values.Resize(used);
    return values.Reserve(wanted - used) - used;
  };
  const yyjson_alc allocator = {
      [](void* context, size_t wanted) { return kEnlarge(context, nullptr, 0, wanted); }, kEnlarge,
      [](void* /*context*/, void* /*memory*/) {}, this};
  yyjson_read_err error;
  yyjson_doc* document =
      yyjson_read_opts(text, size,
                       YYJSON_READ_INSITU | YYJSON_READ_STOP_WHEN_DONE | YYJSON_READ_NUMBER_AS_RAW |
                           YYJSON_READ_ALLOW_INF_AND_NAN,
                       &allocator, &error);
  const bool is_too_large = document != nullptr ? document->val_read > most_values_
                                                : error.code == YYJSON_READ_ERROR_MEMORY_ALLOCATION;
  if (is_too_large) return {.is_too_large = true};
  if (document != nullptr) return {document->root, document->dat_read};
  return {nullptr, std::min(error.pos, size), error.msg,
          error.code == YYJSON_READ_ERROR_UNEXPECTED_END};
}

bool IsBase64Object(Json value) {
  if (!yyjson_is_obj(value) || SizeOf(value) != 1) return false;
  const Json key = First(value);
  return yyjson_is_str(ValueOf(key)) && TextOf(key) == "base64";
}

namespace {

// The only text that is a number to yyjson and not to us is "-NaN".
TextValue NumberOf(Json value) {
  TextValue number = ReadNumber(TextOf(value));
  if (number.type == TextValue::kText) number = {TextValue::kReal, number.text, 0, NAN};
  return number;
}

}  // namespace

TextValue ToTextValue(Json value) {
  switch (yyjson_get_type(value)) {
    case YYJSON_TYPE_STR:
      return {TextValue::kText, TextOf(value)};
    case YYJSON_TYPE_RAW:
      return NumberOf(value);
    case YYJSON_TYPE_BOOL:
      return yyjson_is_true(value) ? TextValue{TextValue::kBoolean, "true", 1, 1}
                                   : TextValue{TextValue::kBoolean, "false"};
    default:
      return IsBase64Object(value) ? TextValue{TextValue::kBase64, TextOf(ValueOf(First(value)))}
                                   : TextValue{};
  }
}

bool HasOnlyPlainValues(Json value) {
  // All that a value holds follows it in memory.
  ByteBuffer decoded;
  for (const Json end = Next(value); value != end; ++value) {
    if (yyjson_is_raw(value) && !IsDigit(TextOf(value).back())) return false;
    if (!yyjson_is_obj(value)) continue;
    decoded.Clear();
    if (!IsBase64Object(value) || !AppendFromBase64(ToTextValue(value).text, decoded)) return false;
  }
  return true;
}

void AppendItems(Json value, std::vector<Json>& items) {
  if (!yyjson_is_arr(value)) return items.push_back(value);
  for (Json item = First(value), end = Next(value); item != end; item = Next(item))
    items.push_back(item);
}

}  // namespace tensorwire
