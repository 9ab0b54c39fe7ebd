// Numbers and bytes as text, and tests of whether bytes are text.

#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

#include "tensorwire/base/buffer.h"

namespace tensorwire {

// One argument of StrCat. It borrows what it is given.
class TextPiece {
 public:
  TextPiece(const char* text) : TextPiece(std::string_view(text)) {}
  TextPiece(const std::string& text) : TextPiece(std::string_view(text)) {}
  TextPiece(std::string_view text) : text_(text) {}
  template <std::integral T>
  TextPiece(T number)
      : number_(static_cast<uint64_t>(number)), form_(std::is_signed_v<T> ? kSigned : kUnsigned) {}

  void AppendTo(ByteBuffer& out) const;

 private:
  std::string_view text_;
  uint64_t number_ = 0;
  enum : uint8_t { kText, kSigned, kUnsigned } form_ = kText;
};

std::string Join(std::initializer_list<TextPiece> pieces);

template <typename... Pieces>
std::string StrCat(const Pieces&... pieces) {
  return Join({pieces...});
}

// "1,200", "1,200 records" and "01200".
std::string Grouped(uint64_t count);
std::string Plural(uint64_t count, std::string_view noun);
std::string ZeroPadded(uint64_t number, size_t width);
// At most the first so many.
std::string JoinedNames(std::span<const std::string> names, std::string_view separator,
                        size_t most = SIZE_MAX);

// "[2,3]", as TensorFlow writes shapes and indices.
std::string ListText(std::span<const int64_t> numbers);

void AppendInteger(int64_t value, ByteBuffer& out);
void AppendInteger(uint64_t value, ByteBuffer& out);
// Whose habits to follow, where the same value can be written in several ways.
enum class Style : uint8_t { kOwn, kJavaScript };
// The shortest text that reads back as the same value, always with a point or an exponent;
// otherwise NaN, Infinity or -Infinity. Our own style is Python's.
void AppendFloat(float value, ByteBuffer& out, Style style = Style::kOwn);
void AppendFloat(double value, ByteBuffer& out, Style style = Style::kOwn);
// The double that the float's shortest text reads as: 0.1 for 0.1F.
double ShortestAsDouble(float value);
void AppendBase64(Bytes bytes, ByteBuffer& out);
// Takes either alphabet, with or without padding. False if the text is not base64.
bool AppendFromBase64(std::string_view text, ByteBuffer& out);
// A JSON string of valid UTF-8. In our own style, whatever a terminal might act on is escaped.
void AppendJsonString(std::string_view text, ByteBuffer& out, Style style = Style::kOwn);
// The same, for naming a feature in a message.
std::string Quoted(std::string_view text);

// Of ASCII letters alone.
std::string Lowercase(std::string_view text);

bool IsUtf8(Bytes bytes);
// UTF-8 with no control characters other than tabs and line ends.
bool IsPrintable(Bytes bytes);

}  // namespace tensorwire
