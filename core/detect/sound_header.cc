#include "tensorwire/detect/sound_header.h"

namespace tensorwire {

std::optional<std::string_view> SoundFormatOf(Bytes bytes) {
  constexpr size_t kShortestSound = 32;
  if (bytes.size() < kShortestSound) return std::nullopt;
  const auto has = [&](size_t at, std::string_view mark) {
    return AsText(bytes).substr(at).starts_with(mark);
  };
  if (has(0, "RIFF") && has(8, "WAVE")) return "wav";
  if (has(0, "FORM") && has(8, "AIF")) return "aiff";
  if (has(0, "fLaC") && (bytes[4] & 0x7F) == 0) return "flac";
  if (has(0, "OggS") && bytes[4] == 0) return has(28, "Opus") ? "opus" : "ogg";
  if (has(4, "ftypM4A")) return "m4a";
  // An ID3 tag, or a frame of MPEG layer 3 with a valid bit rate and sample rate.
  const bool is_frame =
      bytes[0] == 0xFF && (bytes[1] & 0xE6) == 0xE2 && bytes[2] < 0xF0 && (bytes[2] & 0x0C) != 0x0C;
  if ((has(0, "ID3") && bytes[3] < 5) || is_frame) return "mp3";
  return std::nullopt;
}

}  // namespace tensorwire
