#include "tensorwire/text/csv_cell.h"

#include <algorithm>

namespace tensorwire {
namespace {

// Each of these removes something from the front of the text, if it is there.

bool Take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool TakeOneOf(std::string_view& text, std::string_view bytes) {
  return !text.empty() && bytes.find(text[0]) != bytes.npos && Take(text, text.substr(0, 1));
}

size_t TakeDigits(std::string_view& text) {
  const size_t count = std::find_if_not(text.begin(), text.end(), IsDigit) - text.begin();
  text.remove_prefix(count);
  return count;
}

// Up to three digits, and then groups of three, each after one of the separators or a fixed space.
bool TakeThousands(std::string_view& text, std::string_view separators) {
  if (const size_t first = TakeDigits(text); first == 0 || first > 3) return false;
  for (bool any = false;; any = true) {
    std::string_view rest = text;
    const bool has_separator =
        TakeOneOf(rest, separators) || Take(rest, "\u00A0") || Take(rest, "\u202F");
    if (!has_separator || TakeDigits(rest) != 3) return any;
    text = rest;
  }
}

bool TakeCurrency(std::string_view& text) {
  constexpr std::string_view kRanges[][2] = {{"$", "$"}, {"¢", "¥"}, {"₠", "₿"}};
  for (const auto& [first, last] : kRanges) {
    const std::string_view sign = text.substr(0, first.size());
    if (sign >= first && sign <= last) return Take(text, sign);
  }
  return false;
}

// As "1,5", "1,5e3", "1 000" or "1,000.5".
bool IsLocalNumber(std::string_view text) {
  Take(text, "-");
  if (std::string_view rest = text; TakeThousands(rest, ",.' ") &&
                                    (!TakeOneOf(rest, ".,") || TakeDigits(rest) > 0) &&
                                    rest.empty())
    return true;
  if (TakeDigits(text) == 0 || !Take(text, ",") || TakeDigits(text) == 0) return false;
  if (!TakeOneOf(text, "eE")) return text.empty();
  TakeOneOf(text, "+-");
  return TakeDigits(text) > 0 && text.empty();
}

}  // namespace

bool LooksLikeFormula(std::string_view text) {
  while (text.starts_with('\'')) text.remove_prefix(1);
  if (text.empty() || text[0] > '@') return false;
  return text[0] == '=' || text[0] == '+' || text[0] == '-' || text[0] == '@' || text[0] == '\t' ||
         text[0] == '\r' || (text[0] == kNoValues[0] && text == kNoValues);
}

bool IsNumberWithUnit(std::string_view text) {
  const auto may_be_unit = [](char byte) {
    return byte == '$' || byte == '%' || (byte & 0x80) != 0;
  };
  if (text.empty() || !(may_be_unit(text.front()) || may_be_unit(text.back()))) return false;
  const bool has_unit = TakeCurrency(text);
  if (has_unit) Take(text, " ");
  Take(text, "-");
  if (!TakeOneOf(text, "0123456789.,")) return false;
  while (TakeOneOf(text, "0123456789.,")) continue;
  if (has_unit) return text.empty();
  Take(text, " ");
  return (Take(text, "%") || TakeCurrency(text)) && text.empty();
}

bool CellReader::IsMissingWord(std::string_view cell) {
  if (cell.empty() || IsDigit(cell.back())) return cell.empty();
  constexpr std::string_view kWords[] = {"na", "n/a", "#n/a", "null", "none", "-"};
  return std::any_of(std::begin(kWords), std::end(kWords),
                     [&](std::string_view word) { return EqualsIgnoringCase(cell, word); });
}

void CellReader::ReadBoolean(std::string_view cell, TextValue& value) {
  const bool is_true = cell.size() == 4 && EqualsIgnoringCase(cell, "true");
  const bool is_false = cell.size() == 5 && EqualsIgnoringCase(cell, "false");
  value = {is_true || is_false ? TextValue::kBoolean : TextValue::kText, cell, is_true ? 1 : 0,
           is_true ? 1.0 : 0.0};
}

TextValue CellReader::NumberWithComma(std::string_view cell) {
  std::string_view rest = cell;
  Take(rest, "-");
  const bool is_grouped =
      !rest.starts_with('0') && TakeThousands(rest, ". ") && (rest.empty() || rest[0] == ',');
  if (!is_grouped && cell.find('.') != cell.npos) return {TextValue::kText, cell};
  const size_t grouped_size = is_grouped ? cell.size() - rest.size() : 0;
  copy_.Clear();
  for (size_t i = 0; i < cell.size(); ++i) {
    if (i >= grouped_size || IsDigit(cell[i]) || cell[i] == '-')
      copy_.Push(cell[i] == ',' ? '.' : cell[i]);
  }
  return ReadNumber(AsText(copy_.bytes()));
}

Json CellReader::List(std::string_view cell) {
  if (!cell.starts_with('[') && !cell.starts_with("{\"base64\"")) return nullptr;
  copy_.Clear();
  copy_.Append(cell);
  std::memset(copy_.Reserve(0), 0, kPadding);
  const ParsedJson parsed = json_.Parse(reinterpret_cast<char*>(copy_.data()), cell.size());
  const bool is_whole = parsed.value != nullptr && parsed.size == cell.size();
  return is_whole && HasOnlyPlainValues(parsed.value) ? parsed.value : nullptr;
}

CellForm CellReader::FormOfOther(std::string_view cell) const {
  if (IsLocalNumber(cell) ||
      (decimal_comma_ && cell.find('.') != cell.npos && ReadNumber(cell).type == TextValue::kReal))
    return CellForm::kLocalNumber;
  Take(cell, "+");
  return TakeDigits(cell) > 0 && cell.empty() ? CellForm::kCode : CellForm::kText;
}

CellForm CellReader::FormOf(std::string_view cell) {
  if (IsMissing(cell)) return CellForm::kMissing;
  if (Number(cell).type != TextValue::kText) return CellForm::kNumber;
  return List(cell) != nullptr ? CellForm::kJson : FormOfOther(cell);
}

}  // namespace tensorwire
