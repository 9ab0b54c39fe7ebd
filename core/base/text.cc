#include "tensorwire/base/text.h"

#include <algorithm>
#include <array>

namespace tensorwire {
namespace {

constexpr char32_t kNotUtf8 = 0xFFFFFFFF;
constexpr char kBase64Digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Reads one code point at `at` and moves past it.
char32_t NextCodePoint(Bytes bytes, size_t& at) {
  const uint8_t lead = bytes[at++];
  if (lead < 0x80) return lead;
  const int size = std::countl_one(lead);
  if (size < 2 || size > 4 || bytes.size() - at < static_cast<size_t>(size - 1)) return kNotUtf8;
  char32_t point = lead & (0x7F >> size);
  for (int i = 1; i < size; ++i) {
    if ((bytes[at] & 0xC0) != 0x80) return kNotUtf8;
    point = point << 6 | (bytes[at++] & 0x3F);
  }
  constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = point >= 0xD800 && point <= 0xDFFF;
  return point < kSmallest[size] || point > 0x10FFFF || surrogate ? kNotUtf8 : point;
}

// Moves past visible ASCII and spaces, other than quotes and backslashes, eight bytes at a time.
[[gnu::always_inline]] inline size_t SkipPlain(Bytes bytes, size_t at) {
  constexpr uint64_t kEach = 0x0101010101010101;
  for (; bytes.size() - at >= 8; at += 8) {
    const auto word = Load<uint64_t>(&bytes[at]);
    // In each term, the first byte that is meant gets its top bit set.
    const uint64_t others = (word | (word + kEach) | (word - kEach * ' ') |
                             ((word ^ kEach * '"') - kEach) | ((word ^ kEach * '\\') - kEach)) &
                            kEach * 0x80;
    if (others != 0) return at + std::countr_zero(others) / 8;
  }
  return at;
}

bool IsControl(char32_t point) { return point < 0x20 || (point >= 0x7F && point <= 0x9F); }

// Line separators, and the marks that reorder the text around them.
bool DisturbsLayout(char32_t point) {
  return (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
}

void AppendEscape(char32_t point, ByteBuffer& out, Style style) {
  const std::string_view named("\"\\\n\r\t\b\f", style == Style::kOwn ? 5 : 7);
  out.Push('\\');
  if (const size_t at = point < 0x80 ? named.find(static_cast<char>(point)) : named.npos;
      at != named.npos) {
    return out.Push("\"\\nrtbf"[at]);
  }
  out.Push('u');
  for (int shift = 12; shift >= 0; shift -= 4) out.Push("0123456789abcdef"[point >> shift & 15]);
}

}  // namespace

void TextPiece::AppendTo(ByteBuffer& out) const {
  if (form_ == kText) return out.Append(text_);
  form_ == kSigned ? AppendInteger(static_cast<int64_t>(number_), out)
                   : AppendInteger(number_, out);
}

std::string Join(std::initializer_list<TextPiece> pieces) {
  ByteBuffer out;
  for (const TextPiece& piece : pieces) piece.AppendTo(out);
  return std::string(AsText(out.bytes()));
}

std::string ListText(std::span<const int64_t> numbers) {
  std::string text;
  for (const int64_t number : numbers) text += StrCat(text.empty() ? "" : ",", number);
  return StrCat("[", text, "]");
}

void AppendBase64(Bytes bytes, ByteBuffer& out) {
  uint8_t* to = out.Extend((bytes.size() + 2) / 3 * 4);
  for (size_t i = 0; i < bytes.size(); i += 3, to += 4) {
    const size_t left = bytes.size() - i;
    const uint32_t group =
        bytes[i] << 16 | (left > 1 ? bytes[i + 1] << 8 : 0) | (left > 2 ? bytes[i + 2] : 0);
    to[0] = kBase64Digits[group >> 18];
    to[1] = kBase64Digits[group >> 12 & 63];
    to[2] = left > 1 ? kBase64Digits[group >> 6 & 63] : '=';
    to[3] = left > 2 ? kBase64Digits[group & 63] : '=';
  }
}

bool AppendFromBase64(std::string_view text, ByteBuffer& out) {
  static constexpr std::array<int8_t, 256> kValues = [] {
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (int8_t i = 0; i < 64; ++i) values[kBase64Digits[i]] = i;
    values['-'] = values['+'];
    values['_'] = values['/'];
    return values;
  }();
  for (int i = 0; i < 2 && text.ends_with('='); ++i) text.remove_suffix(1);
  uint8_t* to = out.Extend(text.size() / 4 * 3 + text.size() % 4 * 3 / 4);
  uint32_t group = 0;
  int8_t all = 0;
  int bits = 0;
  for (const uint8_t digit : AsBytes(text)) {
    all = static_cast<int8_t>(all | kValues[digit]);
    group = group << 6 | (kValues[digit] & 63);
    if ((bits += 6) >= 8) *to++ = group >> (bits -= 8);
  }
  return all >= 0;
}

void AppendJsonString(std::string_view text, ByteBuffer& out, Style style) {
  const Bytes bytes = AsBytes(text);
  out.Push('"');
  size_t written = 0;
  for (size_t at = SkipPlain(bytes, 0); at < bytes.size(); at = SkipPlain(bytes, at)) {
    const size_t begin = at;
    const char32_t point = NextCodePoint(bytes, at);
    const bool is_unsafe = style == Style::kOwn && (IsControl(point) || DisturbsLayout(point));
    if (point < 0x20 || point == '"' || point == '\\' || is_unsafe) {
      out.Append(bytes.subspan(written, begin - written));
      AppendEscape(point, out, style);
      written = at;
    }
  }
  out.Append(bytes.subspan(written));
  out.Push('"');
}

std::string Quoted(std::string_view text) {
  ByteBuffer out;
  AppendJsonString(text, out);
  return std::string(AsText(out.bytes()));
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

bool IsUtf8(Bytes bytes) {
  for (size_t at = SkipPlain(bytes, 0); at < bytes.size(); at = SkipPlain(bytes, at)) {
    if (NextCodePoint(bytes, at) == kNotUtf8) return false;
  }
  return true;
}

bool IsPrintable(Bytes bytes) {
  for (size_t at = SkipPlain(bytes, 0); at < bytes.size(); at = SkipPlain(bytes, at)) {
    const char32_t point = NextCodePoint(bytes, at);
    if (point == kNotUtf8) return false;
    if (IsControl(point) && point != '\t' && point != '\n' && point != '\r') return false;
  }
  return true;
}

std::string Grouped(uint64_t count) {
  return count < 1000 ? StrCat(count)
                      : StrCat(Grouped(count / 1000), ",", ZeroPadded(count % 1000, 3));
}

std::string Plural(uint64_t count, std::string_view noun) {
  return StrCat(Grouped(count), " ", noun, count == 1 ? "" : "s");
}

std::string ZeroPadded(uint64_t number, size_t width) {
  const std::string digits = StrCat(number);
  return std::string(width - std::min(digits.size(), width), '0') + digits;
}

std::string JoinedNames(std::span<const std::string> names, std::string_view separator,
                        size_t most) {
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), most); ++i)
    text += StrCat(i > 0 ? separator : "", names[i]);
  return text;
}

}  // namespace tensorwire
