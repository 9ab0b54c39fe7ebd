// What a bytes value is.

#include "boundary.h"
#include "tensorwire/detect/image_header.h"
#include "tensorwire/detect/sound_header.h"

namespace tensorwire::js {
namespace {

val MediaOf(const val& value) {
  const Buffer buffer = BufferFrom(value);
  if (const std::optional<std::string_view> format = SoundFormatOf(buffer.bytes()))
    return Object({{"type", Text("audio")}, {"format", Text(*format)}});
  const std::optional<ImageHeader> image = ReadImageHeader(buffer.bytes());
  if (!image || IsPrintable(buffer.bytes())) return val::undefined();  // It may be one in base64.
  return Object({{"type", Text("image")},
                 {"format", Text(kImageFormatNames[static_cast<size_t>(image->format)])},
                 {"width", Number(image->width)},
                 {"height", Number(image->height)},
                 {"channels", Number(image->channels)},
                 {"bits", Number(image->bits)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(detect) { emscripten::function("mediaOf", &MediaOf); }

}  // namespace tensorwire::js
