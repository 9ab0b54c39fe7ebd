// What the text of a CSV cell means.

#pragma once

#include "tensorwire/text/json_parser.h"

namespace tensorwire {

enum class CellForm : uint8_t {
  kNumber,       // Also true and false.
  kJson,         // A list of values or of lists, or bytes as {"base64": ...}.
  kLocalNumber,  // Digits with separators, which another convention reads as a number.
  kCode,         // Digits that are no quantity, such as a postcode or a telephone number.
  kText,
  kMissing,  // Among numbers: empty, or a word such as NA.
};

// A spreadsheet's own word for a missing value. An export writes it in a row that would be empty.
inline constexpr std::string_view kNoValues = "#N/A";

// Whether a spreadsheet would run the text, or would once the apostrophes before it were gone. An
// export puts one more before such text, and an import takes one off.
bool LooksLikeFormula(std::string_view text);

// Whether it is an amount such as "$5" or "12 %".
bool IsNumberWithUnit(std::string_view text);

// Each function takes a trimmed cell, and its result lasts until the next call.
class CellReader {
 public:
  explicit CellReader(bool decimal_comma = false) : decimal_comma_(decimal_comma) {}

  // kText if the cell is no number.
  TextValue Number(std::string_view cell) {
    // There is one result, changed in place: a copy would have to wait for each field's store.
    TextValue number = decimal_comma_ ? NumberWithComma(cell) : ReadNumber(cell);
    if (number.type != TextValue::kInteger && number.type != TextValue::kReal)
      ReadBoolean(cell, number);
    return number;
  }
  // Null if the cell is not kJson.
  Json List(std::string_view cell);
  // For a cell that is neither of those.
  CellForm FormOfOther(std::string_view cell) const;
  CellForm FormOf(std::string_view cell);

  static bool IsMissing(std::string_view cell) { return cell.size() <= 4 && IsMissingWord(cell); }

 private:
  static bool IsMissingWord(std::string_view cell);
  static void ReadBoolean(std::string_view cell, TextValue& value);
  TextValue NumberWithComma(std::string_view cell);

  bool decimal_comma_;
  ByteBuffer copy_;
  JsonParser json_;
};

}  // namespace tensorwire
