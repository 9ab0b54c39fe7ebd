#include "tensorwire/base/json.h"

#include <yyjson.h>

#include <cmath>

namespace tensorwire {
namespace {

constexpr int kMostDepth = 512;

std::string_view StringOf(yyjson_val* value) {
  return {yyjson_get_str(value), yyjson_get_len(value)};
}

Result<JsonValue> TreeOf(yyjson_val* value, int depth) {
  if (yyjson_is_str(value)) return JsonValue(StringOf(value));
  if (yyjson_is_bool(value)) return JsonValue(yyjson_get_bool(value));
  if (yyjson_is_sint(value) || (yyjson_is_uint(value) && yyjson_get_sint(value) >= 0))
    return JsonValue(yyjson_get_sint(value));
  if (yyjson_is_num(value)) return JsonValue(yyjson_get_num(value));
  if (!yyjson_is_ctn(value)) return JsonValue();
  if (depth == kMostDepth)
    return Fail(Code::kMalformed, "it nests more than ", kMostDepth, " deep");
  const bool is_object = yyjson_is_obj(value);
  JsonValue tree = is_object ? JsonValue::Object() : JsonValue::List();
  yyjson_val* item = unsafe_yyjson_get_first(value);
  for (size_t left = yyjson_get_len(value); left > 0; --left, item = unsafe_yyjson_get_next(item)) {
    const std::string_view key = is_object ? StringOf(item++) : "";
    TW_ASSIGN(JsonValue child, TreeOf(item, depth + 1));
    tree.Set(key, std::move(child));
  }
  return tree;
}

}  // namespace

JsonValue::JsonValue() = default;
JsonValue::JsonValue(Type type, int64_t integer) : value_(integer), type_(type) {
  if (is(Type::kList) || is(Type::kObject)) value_.emplace<Items>();
}
JsonValue::JsonValue(double value) : value_(value), type_(Type::kReal) {}
JsonValue::JsonValue(std::string_view text) : value_(std::string(text)), type_(Type::kText) {}
JsonValue::JsonValue(const JsonValue& other) = default;
JsonValue::JsonValue(JsonValue&& other) noexcept = default;
JsonValue::~JsonValue() = default;

JsonValue& JsonValue::operator=(JsonValue other) noexcept {
  type_ = other.type_;
  is_unsigned_ = other.is_unsigned_;
  value_ = std::move(other.value_);
  key_ = std::move(other.key_);
  return *this;
}

JsonValue JsonValue::Unsigned(uint64_t value) {
  JsonValue json = value;
  json.is_unsigned_ = json.integer() < 0;
  return json;
}

std::span<const JsonValue> JsonValue::items() const {
  const Items* items = std::get_if<Items>(&value_);
  return items != nullptr ? std::span(*items) : std::span<const JsonValue>();
}

const std::string& JsonValue::text() const {
  static const std::string* const kEmpty = new std::string();
  return is(Type::kText) ? *std::get_if<std::string>(&value_) : *kEmpty;
}

int64_t JsonValue::integer() const {
  const int64_t* integer = std::get_if<int64_t>(&value_);
  return integer != nullptr ? *integer : 0;
}

double JsonValue::real() const {
  return is(Type::kReal) ? *std::get_if<double>(&value_) : static_cast<double>(integer());
}

Result<JsonValue> JsonValue::Parse(std::string_view text) {
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  yyjson_read_err error;
  // Without YYJSON_READ_INSITU it leaves the text as it is.
  const std::unique_ptr<yyjson_doc, void (*)(yyjson_doc*)> document(
      yyjson_read_opts(const_cast<char*>(text.data()), text.size(), 0, nullptr, &error),
      [](yyjson_doc* parsed) { yyjson_doc_free(parsed); });
  if (!document)
    return Fail(Code::kMalformed, "it is not valid JSON in UTF-8 (", error.msg, " at byte ",
                error.pos, ")");
  return TreeOf(yyjson_doc_get_root(document.get()), 0);
}

void JsonValue::Add(JsonValue item) { Set("", std::move(item)); }

JsonValue& JsonValue::Set(std::string_view key, JsonValue value) {
  value.key_ = key;
  if (Items* own = std::get_if<Items>(&value.value_)) own->shrink_to_fit();
  std::get_if<Items>(&value_)->push_back(std::move(value));
  return *this;
}

const JsonValue& JsonValue::operator[](std::string_view key) const {
  static const JsonValue* const kNull = new JsonValue();
  for (const JsonValue& item : items()) {
    if (is(Type::kObject) && item.key_ == key) return item;
  }
  return *kNull;
}

void JsonValue::AppendTo(ByteBuffer& out) const {
  if (is(Type::kText)) return AppendJsonString(text(), out);
  if (is_unsigned_) return AppendInteger(static_cast<uint64_t>(integer()), out);
  if (is(Type::kInteger)) return AppendInteger(integer(), out);
  if (is(Type::kReal))
    return std::isfinite(real()) ? out.Append(NumberText(real()))
                                 : AppendJsonString(NumberText(real()), out);
  if (type_ <= Type::kBoolean)
    return out.Append(is(Type::kNull) ? "null" : integer() != 0 ? "true" : "false");
  out.Append(is(Type::kList) ? "[" : "{");
  for (const JsonValue& item : items()) {
    if (&item != items().data()) out.Append(",");
    if (is(Type::kObject)) {
      AppendJsonString(item.key_, out);
      out.Append(":");
    }
    item.AppendTo(out);
  }
  out.Append(is(Type::kList) ? "]" : "}");
}

std::string JsonValue::ToText() const {
  ByteBuffer out;
  AppendTo(out);
  return std::string(AsText(out.bytes()));
}

std::string NumberText(double value) {
  ByteBuffer out;
  AppendFloat(value, out, Style::kJavaScript);
  const std::string_view text = AsText(out.bytes());
  return std::string(text.ends_with(".0") ? text.substr(0, text.size() - 2) : text);
}

}  // namespace tensorwire
