#include "tensorwire/detect/image_header.h"

#include <cstdlib>

#include "tensorwire/base/buffer.h"

namespace tensorwire {
namespace {

using namespace std::string_view_literals;

uint32_t BigEndian(const uint8_t* at, int size) {
  uint32_t value = 0;
  for (int i = 0; i < size; ++i) value = value << 8 | at[i];
  return value;
}

// Segments come before the scan. Other data may follow the end marker, as from many cameras.
ImageHeader Jpeg(Bytes bytes) {
  ImageHeader header = {.format = ImageFormat::kJpeg, .is_cut = true};
  for (size_t at = 2; at + 4 <= bytes.size();) {
    const uint8_t marker = bytes[at + 1];
    if (bytes[at] != 0xFF || marker == 0xFF) {
      ++at;  // Padding, which decoders skip too.
      continue;
    }
    if (marker == 0xDA) {
      header.is_cut = AsText(bytes.subspan(at)).rfind("\xFF\xD9") == std::string_view::npos;
      break;
    }
    const bool is_frame =
        (marker & 0xF0) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
    if (is_frame && at + 10 <= bytes.size()) {
      header.channels = bytes[at + 9] == 1 ? 1 : 3;
      header.height = BigEndian(&bytes[at + 5], 2);
      header.width = BigEndian(&bytes[at + 7], 2);
    }
    at += 2 + BigEndian(&bytes[at + 2], 2);
  }
  return header;
}

ImageHeader Webp(Bytes bytes) {
  ImageHeader header = {.format = ImageFormat::kWebp,
                        .is_cut = Load<uint32_t>(&bytes[4]) > bytes.size() - 8};
  if (bytes[15] == 'L' && bytes.size() >= 25) {
    header.width = (Load<uint32_t>(&bytes[21]) & 0x3FFF) + 1;
    header.height = (Load<uint32_t>(&bytes[21]) >> 14 & 0x3FFF) + 1;
  } else if (bytes.size() >= 30) {
    const bool is_extended = bytes[15] == 'X';
    header.width =
        is_extended ? (Load<uint32_t>(&bytes[23]) >> 8) + 1 : Load<uint16_t>(&bytes[26]) & 0x3FFF;
    header.height =
        is_extended ? (Load<uint32_t>(&bytes[26]) >> 8) + 1 : Load<uint16_t>(&bytes[28]) & 0x3FFF;
  }
  return header;
}

// Its two letters say little, so the header's own size must be a known one too.
std::optional<ImageHeader> Bmp(Bytes bytes) {
  const auto version = Load<uint32_t>(&bytes[14]);
  if (bytes.size() < 26 || (version != 40 && version != 108 && version != 124)) return std::nullopt;
  const auto height = static_cast<uint32_t>(std::llabs(Load<int32_t>(&bytes[22])));
  return ImageHeader{ImageFormat::kBmp, Load<uint32_t>(&bytes[18]), height,
                     Load<uint32_t>(&bytes[2]) > bytes.size()};
}

// Of either alphabet, up to the first other character.
ByteBuffer FromBase64(std::string_view text) {
  ByteBuffer bytes;
  uint32_t bits = 0;
  int count = 0;
  for (const char c : text) {
    if (c == '\n' || c == '\r') continue;
    const int digit = c >= 'A' && c <= 'Z'   ? c - 'A'
                      : c >= 'a' && c <= 'z' ? c - 'a' + 26
                      : c >= '0' && c <= '9' ? c - '0' + 52
                      : c == '+' || c == '-' ? 62
                      : c == '/' || c == '_' ? 63
                                             : -1;
    if (digit < 0) break;
    bits = bits << 6 | digit;
    if ((count += 6) >= 8) bytes.Push<uint8_t>(bits >> (count -= 8));
  }
  return bytes;
}

}  // namespace

std::optional<ImageHeader> internal::ReadImageHeader(Bytes bytes) {
  const std::string_view text = AsText(bytes);
  if (text.starts_with("\xFF\xD8\xFF") && bytes[3] >= 0xC0) return Jpeg(bytes);
  if (text.starts_with("\x89PNG\r\n\x1A\n")) {
    const uint8_t type = bytes.size() > 25 ? bytes[25] : 0;  // Bit 1 is colour, and bit 2 alpha.
    return ImageHeader{ImageFormat::kPng,
                       BigEndian(&bytes[16], 4),
                       BigEndian(&bytes[20], 4),
                       text.rfind("IEND\xAE\x42\x60\x82") == text.npos,
                       static_cast<uint8_t>(1 + (type & 2) + (type >> 2 & 1)),
                       static_cast<uint8_t>(bytes.size() > 24 && bytes[24] == 16 ? 16 : 8)};
  }
  if (text.starts_with("GIF87a") || text.starts_with("GIF89a")) {
    // An empty block, and then the trailer.
    const bool has_trailer =
        text.substr(0, text.find_last_not_of("\0\r\n"sv) + 1).ends_with("\0;"sv);
    return ImageHeader{ImageFormat::kGif, Load<uint16_t>(&bytes[6]), Load<uint16_t>(&bytes[8]),
                       !has_trailer};
  }
  if (text.starts_with("RIFF") && text.substr(8).starts_with("WEBPVP8")) return Webp(bytes);
  if (text.starts_with("BM")) return Bmp(bytes);
  if (text.starts_with("II*\0\x08\0\0\0"sv) || text.starts_with("MM\0*"sv))
    return ImageHeader{ImageFormat::kTiff};
  if (text.substr(4).starts_with("ftypavif")) return ImageHeader{ImageFormat::kAvif};
  if (text.starts_with("/9j/") || text.starts_with("_9j_") || text.starts_with("iVBORw0KGg"))
    return tensorwire::ReadImageHeader(FromBase64(text).bytes());
  return std::nullopt;
}

}  // namespace tensorwire
