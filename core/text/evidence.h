// What the values of a text table have been, from which the caller infers each column's type.
// Only the first of each sort in each column is reported.

#pragma once

#include "tensorwire/array/builder.h"
#include "tensorwire/text/text_value.h"

namespace tensorwire {

enum class Sign : uint8_t {
  kName,  // The column exists.
  // Of values, in cells or in JSON.
  kInteger,
  kFloat,
  kExponentCode,   // A float such as 12E3, which may be a code.
  kLostAsFloat,    // See IsLostAsFloat.
  kNotFiniteText,  // The JSON string "NaN", "Infinity" or "-Infinity".
  kBytes,
  kListOfLists,
  kTooDeep,  // Lists in lists in lists.
  kObject,
  // Of CSV cells, in the order of CellForm.
  kNumberCell,
  kJsonCell,
  kLocalNumberCell,
  kCodeCell,
  kTextCell,
  kSwallowedRows,  // A quoted cell whose lines look like rows of the table.
};

class Evidence {
 public:
  static constexpr size_t kWordsOfAReport = 3;
  // For each report: the column, the sign, and the offset of the row. `texts` has the values.
  struct Reports {
    Array words;
    Array texts;
  };

  void Resize(size_t columns) { seen_.resize(columns); }
  void BeginRow(size_t offset) { offset_ = offset; }

  bool Has(uint32_t column, Sign sign) const {
    return (seen_[column] >> static_cast<int>(sign) & 1) != 0;
  }
  void Note(uint32_t column, Sign sign, std::string_view text = {}) {
    if (!Has(column, sign)) Report(column, sign, text);
  }
  void NoteValue(uint32_t column, const TextValue& value);

  // Starts afresh, so that what a block of text reports does not depend on the blocks before it.
  Reports Take();

 private:
  void Report(uint32_t column, Sign sign, std::string_view text);

  std::vector<uint32_t> seen_;
  size_t offset_ = 0;
  ByteBuffer words_;
  ValuesBuilder texts_;
};

}  // namespace tensorwire
