// JSON syntax, from yyjson. Numbers stay text, so that no digit is lost and 1 is not 1.0. The bare
// NaN and Infinity that Python writes are numbers.

#pragma once

#include <vector>

#include "tensorwire/base/buffer.h"
#include "tensorwire/base/limits.h"
#include "tensorwire/text/text_value.h"

struct yyjson_val;

namespace tensorwire {

// It lasts as long as its text, and until its parser is used again. Null stands for a missing
// value.
using Json = yyjson_val*;

struct ParsedJson {
  Json value = nullptr;
  size_t size = 0;  // Of the value's text; or else how far the text is valid.
  const char* fault = nullptr;
  bool is_cut = false;
  bool is_too_large = false;
};

class JsonParser {
 public:
  // A parsed value takes 16 bytes, and as much again twice over while it is encoded.
  explicit JsonParser(const Limits& limits = {})
      : most_values_(std::max<uint64_t>(limits.max_record_bytes / 64, 1 << 16)) {}

  uint64_t most_values() const { return most_values_; }
  // Parses the value at the start of valid UTF-8, which it changes, and which four zeros must
  // follow.
  ParsedJson Parse(char* text, size_t size);

 private:
  uint64_t most_values_;
  ByteBuffer values_;
};

// What is an object only in form, {"base64": "..."}, is a kBase64. Lists and objects are kNull.
TextValue ToTextValue(Json value);
bool IsBase64Object(Json value);
// Whether it is standard JSON with no object other than those.
bool HasOnlyPlainValues(Json value);
// Adds a list's items, or else the value itself.
void AppendItems(Json value, std::vector<Json>& items);

}  // namespace tensorwire
