#include "tensorwire/text/json_values.h"

namespace tensorwire {

void JsonWriter::Close(char bracket) {
  if (out_.bytes().back() == ',') out_.Resize(out_.size() - 1);
  out_.Push(bracket);
}

void JsonWriter::Key(std::string_view name) {
  AppendJsonString(name, out_);
  out_.Push(':');
}

void JsonWriter::Base64(Bytes bytes) {
  const bool cut = abbreviate_ && bytes.size() > kShownBytes;
  out_.Push('"');
  AppendBase64(cut ? bytes.first(kShownBytes) : bytes, out_);
  if (cut) out_.Append(StrCat("… (", bytes.size(), " bytes)"));
  out_.Push('"');
}

void JsonWriter::Binary(Bytes bytes) {
  out_.Append("{\"base64\":");
  Base64(bytes);
  out_.Push('}');
}

void JsonWriter::String(Bytes bytes, bool is_text) {
  if (!(is_text ? IsUtf8(bytes) : IsPrintable(bytes))) {
    Binary(bytes);
  } else if (abbreviate_ && bytes.size() > kShownText) {
    size_t shown = kShownText;
    while ((bytes[shown] & 0xC0) == 0x80) --shown;
    AppendJsonString(StrCat(AsText(bytes.first(shown)), "… (", bytes.size(), " bytes)"), out_);
  } else {
    AppendJsonString(AsText(bytes), out_);
  }
}

}  // namespace tensorwire
