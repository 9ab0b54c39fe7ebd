// Single values as JSON for people: every digit of an integer, the shortest float, text as text.

#pragma once

#include <cmath>

#include "tensorwire/base/limits.h"
#include "tensorwire/base/status.h"

namespace tensorwire {

class JsonWriter {
 public:
  // With `abbreviate`, long lists and strings are cut, and say how much is missing.
  explicit JsonWriter(bool abbreviate = false) : abbreviate_(abbreviate) {}

  ByteBuffer& out() { return out_; }
  size_t size() const { return out_.size(); }

  void Open(char bracket) { out_.Push(bracket); }
  // Each item is followed by a comma, which Close takes back after the last.
  void Comma() { out_.Push(','); }
  void Close(char bracket);
  void Key(std::string_view name);

  // NaN and the infinities are strings, as in protobuf's JSON.
  template <typename T>
  void Float(T value) {
    const bool finite = std::isfinite(value);
    if (!finite) out_.Push('"');
    AppendFloat(value, out_);
    if (!finite) out_.Push('"');
  }
  void Base64(Bytes bytes);
  // {"base64": ...}.
  void Binary(Bytes bytes);
  // A string if it is printable UTF-8, or with `is_text` any UTF-8. Otherwise Binary.
  void String(Bytes bytes, bool is_text = false);

  // An array whose i-th item is written by `item(i)`.
  template <typename Item>
  void List(size_t count, Item item) {
    const size_t shown = abbreviate_ && count > kShownItems ? kShownItems : count;
    Open('[');
    for (size_t i = 0; i < shown; ++i) {
      item(i);
      Comma();
    }
    if (shown < count) out_.Append(StrCat("\"… ", count - shown, " more\""));
    Close(']');
  }

 private:
  static constexpr size_t kShownItems = 16;
  static constexpr size_t kShownText = 200;
  static constexpr size_t kShownBytes = 48;

  bool abbreviate_;
  ByteBuffer out_;
};

}  // namespace tensorwire
