// What an image file says of itself in its header and its last bytes. Nothing is decoded.

#pragma once

#include <optional>

#include "tensorwire/base/bytes.h"

namespace tensorwire {

enum class ImageFormat : uint8_t { kJpeg, kPng, kGif, kWebp, kBmp, kTiff, kAvif };
inline constexpr std::string_view kImageFormatNames[] = {"jpeg", "png",  "gif", "webp",
                                                         "bmp",  "tiff", "avif"};
inline constexpr size_t kImageFormats = std::size(kImageFormatNames);

struct ImageHeader {
  ImageFormat format;
  // Of the stored pixels, whatever EXIF says. 0 if unknown, as always for TIFF and AVIF.
  uint32_t width = 0;
  uint32_t height = 0;
  bool is_cut = false;
  uint8_t channels = 0;  // Of JPEG and PNG, as they are decoded. A palette counts as colour.
  uint8_t bits = 8;      // Of a decoded channel: 16 for some PNG files.
};

namespace internal {
std::optional<ImageHeader> ReadImageHeader(Bytes bytes);
}

// Nothing unless the bytes begin as an image does, or as one in base64 does.
[[gnu::always_inline]] inline std::optional<ImageHeader> ReadImageHeader(Bytes bytes) {
  // A shorter value is more likely a hash or a number that happens to begin like an image.
  constexpr size_t kShortestImage = 24;
  return bytes.size() < kShortestImage ? std::nullopt : internal::ReadImageHeader(bytes);
}

}  // namespace tensorwire
