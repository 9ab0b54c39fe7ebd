// A JSON document as a tree, for metadata and reports. Records go through text/, which builds none.

#pragma once

#include <variant>
#include <vector>

#include "tensorwire/base/status.h"

namespace tensorwire {

class JsonValue {
 public:
  enum class Type : uint8_t { kNull, kBoolean, kInteger, kReal, kText, kList, kObject };

  JsonValue();
  JsonValue(bool value) : JsonValue(Type::kBoolean, value ? 1 : 0) {}
  template <std::integral T>
  JsonValue(T value) : JsonValue(Type::kInteger, static_cast<int64_t>(value)) {}
  JsonValue(double value);
  // It must be UTF-8.
  JsonValue(std::string_view text);
  JsonValue(const std::string& text) : JsonValue(std::string_view(text)) {}
  JsonValue(const char* text) : JsonValue(std::string_view(text)) {}
  JsonValue(const JsonValue& other);
  JsonValue(JsonValue&& other) noexcept;
  JsonValue& operator=(JsonValue other) noexcept;
  ~JsonValue();

  // Past the range of int64, `integer` gives its bits and is_unsigned() holds.
  static JsonValue Unsigned(uint64_t value);
  static JsonValue List() { return {Type::kList, 0}; }
  static JsonValue Object() { return {Type::kObject, 0}; }
  template <typename Items, typename Convert>
  static JsonValue ListOf(const Items& items, Convert convert) {
    JsonValue list = List();
    for (const auto& item : items) list.Add(convert(item));
    return list;
  }
  // A byte order mark is skipped. An integer past 64 bits becomes a real.
  static Result<JsonValue> Parse(std::string_view text);

  // To a list.
  void Add(JsonValue item);
  // To an object that has no such key yet.
  JsonValue& Set(std::string_view key, JsonValue value);

  Type type() const { return type_; }
  bool is(Type type) const { return type_ == type; }
  bool is_unsigned() const { return is_unsigned_; }
  // The member of an object. It is null if there is none, or if this is no object.
  const JsonValue& operator[](std::string_view key) const;
  // Of a list or an object; otherwise none.
  std::span<const JsonValue> items() const;
  // If it is a member of an object.
  const std::string& key() const { return key_; }
  // These three are empty or 0 for any other type. A boolean is 0 or 1, and `real` takes integers.
  const std::string& text() const;
  int64_t integer() const;
  double real() const;

  // On one line. NaN and the infinities are strings.
  std::string ToText() const;

 private:
  JsonValue(Type type, int64_t integer);
  void AppendTo(ByteBuffer& out) const;

  using Items = std::vector<JsonValue>;

  // A report on 100,000 features has millions of these, so they are kept small.
  std::variant<int64_t, double, std::string, Items> value_;
  std::string key_;
  Type type_ = Type::kNull;
  bool is_unsigned_ = false;
};

// As JavaScript prints it: the shortest text that reads back as the same, and a whole number
// without a point.
std::string NumberText(double value);

}  // namespace tensorwire
