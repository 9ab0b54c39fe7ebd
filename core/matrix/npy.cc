#include "tensorwire/matrix/npy.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "tensorwire/array/builder.h"
#include "tensorwire/tensor/elements.h"

namespace tensorwire {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
// By Family.
constexpr std::string_view kLetters = "iubffc";

Status Damaged() { return Fail(Code::kMalformed, "its .npy header is damaged"); }

// The text after a key of the dict, or nothing.
std::string_view After(std::string_view dict, std::string_view key) {
  const size_t colon = dict.find(':', dict.find(key));
  return dict.substr(std::min(dict.find_first_not_of(": ", colon), dict.size()));
}

Status ParseDescr(std::string_view text, NpyHeader& header) {
  if (text.starts_with('['))
    return Fail(Code::kMismatch,
                "it is a structured array; save each field as an array of its own");
  if (text.size() < 4) return Damaged();
  const std::string_view descr = text.substr(1, text.find(text[0], 1) - 1);
  if (descr.size() < 2) return Damaged();
  if (descr[1] == 'O')
    return Fail(Code::kMismatch,
                "it holds Python objects as a pickle, which could run code and is not read; save "
                "plain numbers or text");
  header.is_big_endian = descr[0] == '>';
  header.is_unicode = descr[1] == 'U';
  uint32_t size = 0;
  const bool has_size = std::from_chars(descr.data() + 2, descr.data() + descr.size(), size).ptr ==
                        descr.data() + descr.size();
  header.item_size = uint64_t{size} * (header.is_unicode ? 4 : 1);
  header.dtype = DType::kString;
  if (has_size && size > 0 && (header.is_unicode || descr[1] == 'S')) return {};
  for (int number = 1; has_size && number <= static_cast<int>(DType::kUint64); ++number) {
    const std::optional<DType> dtype = DTypeFromNumber(number);
    if (!dtype || dtype == DType::kBfloat16 || Info(*dtype).family > Family::kComplex) continue;
    header.dtype = *dtype;
    if (kLetters[static_cast<int>(Info(*dtype).family)] == descr[1] && Info(*dtype).size == size)
      return {};
  }
  return Fail(Code::kMismatch, "its dtype is ", IsUtf8(AsBytes(descr)) ? Quoted(descr) : "unknown",
              ", which no feature can hold; change it with astype");
}

Status ParseShape(std::string_view text, Shape& shape) {
  const size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string::npos) return Damaged();
  // Python 2 wrote an L after each size.
  for (size_t at = 1; (at = text.find_first_not_of(" ,L", at)) < end;) {
    const auto [next, error] = std::from_chars(&text[at], &text[end], shape.emplace_back());
    if (error != std::errc()) return Damaged();
    at = next - text.data();
  }
  return {};
}

Status AppendUtf8(uint32_t code, ByteBuffer& out) {
  if (code > 0x10FFFF || code >> 11 == 0xD800 >> 11)
    return Fail(Code::kMalformed, "its text is not valid Unicode");
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out.Push<uint8_t>((more > 0 ? 0xFF80 >> more : 0) | code >> 6 * more);
  for (int left = more; left-- > 0;) out.Push<uint8_t>(0x80 | (code >> 6 * left & 0x3F));
  return {};
}

}  // namespace

Result<NpyHeader> ParseNpyHeader(Bytes head, uint64_t file_size) {
  if (head.size() < 12 || !AsText(head).starts_with(kMagic))
    return Fail(Code::kMalformed, AsText(head).starts_with("\x80")
                                      ? "it is a pickle, which could run code and is not read"
                                      : "it is not a .npy file");
  if (head[6] < 1 || head[6] > 3)
    return Fail(Code::kMalformed, "its .npy version, ", head[6], ", is not known");
  const size_t begin = head[6] == 1 ? 10 : 12;
  NpyHeader header = {
      .size = begin + uint64_t{head[6] == 1 ? Load<uint16_t>(&head[8]) : Load<uint32_t>(&head[8])}};
  if (header.size > std::min(head.size(), kMostNpyHeaderBytes)) return Damaged();
  const std::string_view dict = AsText(head).substr(begin, header.size - begin);
  TW_TRY(ParseDescr(After(dict, "descr"), header));
  TW_TRY(ParseShape(After(dict, "shape"), header.shape));
  header.is_fortran = After(dict, "fortran_order").starts_with("True");
  if (!header.is_fortran && !After(dict, "fortran_order").starts_with("False")) return Damaged();
  const Result<int64_t> count = ElementCount(header.shape);
  const Result<int64_t> in_row =
      ElementCount(Int64Span(header.shape).subspan(header.shape.empty() ? 0 : 1));
  if (!count.ok() || !in_row.ok()) return Damaged();
  header.row_items = *in_row;
  const uint64_t stored = file_size - header.size;
  if (stored / header.item_size < static_cast<uint64_t>(*count))
    return Fail(Code::kTruncated, "it is cut short: it has ", stored / header.item_size, " of the ",
                *count, " elements of its shape ", ListText(header.shape));
  if (stored != *count * header.item_size)
    return Fail(Code::kMalformed, "it goes on after its ", *count,
                " elements; if several arrays were saved to it, use numpy.savez");
  return header;
}

Result<Array> DecodeNpyElements(const NpyHeader& header, Bytes elements) {
  const DTypeInfo& info = Info(header.dtype);
  ByteBuffer own(elements);
  const size_t word = header.is_unicode                 ? 4
                      : info.family == Family::kComplex ? info.size / 2
                                                        : info.size;
  for (size_t at = 0; header.is_big_endian && word > 1 && at < own.size(); at += word)
    std::reverse(own.data() + at, own.data() + at + word);
  if (header.dtype != DType::kString) return Array::Primitive(header.dtype, own.Finish());
  ValuesBuilder strings;
  ByteBuffer text;
  for (size_t at = 0; at < own.size(); at += header.item_size) {
    text.Clear();
    if (!header.is_unicode) text.Append(own.bytes().subspan(at, header.item_size));
    for (size_t i = 0; header.is_unicode && i < header.item_size; i += 4)
      TW_TRY(AppendUtf8(Load<uint32_t>(own.data() + at + i), text));
    // NumPy pads with zeros.
    text.Resize(AsText(text.bytes()).find_last_not_of('\0') + 1);
    strings.AddString(text.bytes());
  }
  return strings.Finish(DType::kString);
}

Result<Tensor> ParseNpy(Bytes file) {
  TW_ASSIGN(NpyHeader header, ParseNpyHeader(file, file.size()));
  if (header.is_fortran && header.shape.size() > 1)
    return Fail(Code::kMismatch, "it is in Fortran order");
  TW_ASSIGN(Array values, DecodeNpyElements(header, file.subspan(header.size)));
  return Tensor(std::move(header.shape), std::move(values));
}

Buffer WriteNpyHeader(DType dtype, Int64Span shape, uint64_t characters) {
  const DTypeInfo& info = Info(dtype == DType::kBfloat16 ? DType::kFloat32 : dtype);
  std::string dict = dtype == DType::kString
                         ? StrCat("{'descr': '<U", characters)
                         : StrCat("{'descr': '", info.size == 1 ? "|" : "<",
                                  kLetters.substr(static_cast<int>(info.family), 1), info.size);
  dict += "', 'fortran_order': False, 'shape': (";
  for (const int64_t& size : shape)
    dict += StrCat(size, &size != &shape.back() ? ", " : shape.size() == 1 ? "," : "");
  dict += "), }";
  // The elements begin at a multiple of 64.
  dict.append(63 - (10 + dict.size()) % 64, ' ').push_back('\n');
  ByteBuffer out(AsBytes(kMagic));
  out.Push<uint16_t>(1);
  out.Push<uint16_t>(dict.size());
  out.Append(dict);
  return out.Finish();
}

void AppendNpyElements(const Array& values, uint64_t characters, ByteBuffer& out) {
  if (values.layout != Layout::kBinary) return out.Append(WithoutBfloat16(values).values.bytes());
  for (size_t i = 0; i < values.length; ++i) {
    auto* const codes = out.Extend<uint32_t>(characters);
    std::fill_n(codes, characters, 0);
    size_t count = 0;
    for (const uint8_t byte : values.BytesAt(i)) {
      const int ones = std::countl_one(byte);
      count += ones == 1 ? 0 : 1;
      codes[count - 1] = codes[count - 1] << 6 | (byte & 0x7F >> ones);
    }
  }
}

}  // namespace tensorwire
