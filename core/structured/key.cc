#include "tensorwire/structured/key.h"

#include <algorithm>
#include <charconv>

namespace tensorwire {
namespace {

using Type = KeyPart::Type;

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::optional<int64_t> ToInteger(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

Result<KeyPart> ParseBare(std::string_view text) {
  if (text.empty()) return InvalidArgument("the key has an empty part");
  if (text == "...") return KeyPart{Type::kEllipsis};
  if (text == "None" || text == "null") return KeyPart{Type::kNewAxis};
  if (const auto index = ToInteger(text)) return KeyPart{Type::kIndex, {}, index};
  if (text.find(':') == text.npos) return KeyPart{Type::kName, std::string(text)};

  KeyPart slice;
  std::string_view rest = text;
  for (std::optional<int64_t>* bound : {&slice.start, &slice.stop, &slice.step}) {
    const size_t end = bound == &slice.step ? rest.npos : rest.find(':');
    const std::string_view digits = Trim(rest.substr(0, end));
    *bound = ToInteger(digits);
    if (!*bound && !digits.empty())
      return InvalidArgument(Quoted(text), " is not a slice; a name that has a colon needs quotes");
    rest.remove_prefix(end == rest.npos ? rest.size() : end + 1);
  }
  return slice;
}

// Reads the part at the front of `text`, up to its comma.
Result<KeyPart> ParsePart(std::string_view& text) {
  text = Trim(text);
  if (!text.starts_with('"') && !text.starts_with('\'')) {
    const std::string_view part = text.substr(0, text.find(','));
    text.remove_prefix(part.size());
    return ParseBare(Trim(part));
  }
  KeyPart part = {Type::kName};
  size_t at = 1;
  for (; at < text.size() && text[at] != text[0]; ++at)
    part.name += text[at] == '\\' && at + 1 < text.size() ? text[++at] : text[at];
  if (at == text.size()) return InvalidArgument("the key has a quote that is not closed");
  text = Trim(text.substr(at + 1));
  if (!text.empty() && text[0] != ',')
    return InvalidArgument("the key needs a comma before ", Quoted(text));
  return part;
}

}  // namespace

SliceRange RangeOf(const KeyPart& slice, int64_t size) {
  const int64_t step = std::max(slice.step.value_or(1), -INT64_MAX);
  const int64_t low = step > 0 ? 0 : -1;
  const auto bound = [&](std::optional<int64_t> given, bool at_end) {
    return given    ? std::clamp(*given < 0 ? *given + size : *given, low, size + low)
           : at_end ? size + low
                    : low;
  };
  const int64_t start = bound(slice.start, step < 0);
  const int64_t span = (bound(slice.stop, step > 0) - start) * (step > 0 ? 1 : -1);
  return {start, step, span > 0 ? (span - 1) / std::abs(step) + 1 : 0};
}

Result<std::vector<KeyPart>> ParseKey(std::string_view text) {
  text = Trim(text);
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::vector<KeyPart> key;
  while (!Trim(text).empty()) {
    TW_ASSIGN(key.emplace_back(), ParsePart(text));
    if (!text.empty()) text.remove_prefix(1);
  }
  return key;
}

}  // namespace tensorwire
