#include "tensorwire/text/evidence.h"

namespace tensorwire {
namespace {

bool IsExponentCode(std::string_view number) {
  return IsDigit(number[0]) && number.find_first_of(".+-") == number.npos;
}

}  // namespace

void Evidence::NoteValue(uint32_t column, const TextValue& value) {
  const std::string_view text = value.text;
  if (value.type == TextValue::kNull) return;
  if (value.type <= TextValue::kBase64) {
    if (Has(column, Sign::kBytes)) return;
    const bool is_number = value.type == TextValue::kText &&
                           (text == "NaN" || text == "Infinity" || text == "-Infinity");
    return Note(column, is_number ? Sign::kNotFiniteText : Sign::kBytes);
  }
  if (value.type != TextValue::kReal) {
    Note(column, Sign::kInteger);
  } else if (!Has(column, Sign::kFloat)) {
    Note(column, IsExponentCode(text) ? Sign::kExponentCode : Sign::kFloat, text);
  }
  if (!Has(column, Sign::kLostAsFloat) && IsLostAsFloat(value))
    Note(column, Sign::kLostAsFloat, text);
}

[[gnu::cold, gnu::noinline]] void Evidence::Report(uint32_t column, Sign sign,
                                                   std::string_view text) {
  seen_[column] |= 1U << static_cast<int>(sign);
  for (const size_t word : {size_t{column}, static_cast<size_t>(sign), offset_})
    words_.Push<uint32_t>(word);
  texts_.AddString(AsBytes(Excerpt(text)));
}

[[gnu::cold]] Evidence::Reports Evidence::Take() {
  const std::span<const uint32_t> words = words_.as<uint32_t>();
  for (size_t i = 0; i < words.size(); i += kWordsOfAReport) seen_[words[i]] = 0;
  return {Array::Primitive(DType::kUint32, words_.Finish()), texts_.Finish(DType::kString)};
}

}  // namespace tensorwire
