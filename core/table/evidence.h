// What the columns of a table have held, from which plan.h decides their kinds. Readers gather it a
// block at a time, on any thread, and only the first value of each sort is kept.

#pragma once

#include <functional>

#include "tensorwire/base/archive.h"

namespace tensorwire {

// A sort of value, or of column.
enum class Sign : uint8_t {
  kName,  // The column exists.
  kInteger,
  kReal,           // A float or a decimal, or text with a point or an exponent.
  kWide,           // A real that may have more than 32 bits.
  kDecimal,        // A decimal type, whose digits are exact.
  kExponentCode,   // Text such as 12E3, which may be a number or a code.
  kNotFiniteText,  // The JSON string "NaN", "Infinity" or "-Infinity".
  kText,
  kBinary,
  kObject,
  kList,     // Noted only in JSON.
  kBoolean,  // Noted only in text, beside kInteger.
  kListOfLists,
  kUnsupported,  // No feature can hold it. The sighting's text says what it is.

  // What 32-bit floats would make of the numbers (rounding.h).
  kFraction,    // It is no int64: it has a fraction, or is too large.
  kLargeWhole,  // It is an int64 that a float cannot hold.
  kRounded,     // Its last digits would change.
  kLost,        // Its whole part would change, or it would become infinity or zero.

  // Of times. The last four are units, from the coarsest.
  kDate,
  kTimestamp,
  kTimeOfDay,
  kDuration,
  kSeconds,
  kMilliseconds,
  kMicroseconds,
  kNanoseconds,

  // Of CSV. The cells are in the order of CellForm.
  kCsvColumn,
  kNumberCell,
  kJsonCell,
  kLocalNumberCell,
  kCodeCell,
  kTextCell,
  kSwallowedRows,  // A quoted cell whose lines look like rows of the table.
  kQuotedLines,    // A quoted cell with lines that do not.

  // Of the values in folders named key=value.
  kFolderInteger,
  kFolderLargeInteger,  // A float cannot hold it.
  kFolderFloat,
  kFolderText,
};

// A bit for each Sign.
using Signs = uint64_t;

template <typename... More>
constexpr Signs SignsOf(More... signs) {
  return (Signs{0} | ... | (Signs{1} << static_cast<int>(signs)));
}

// The first value of some sort in a column.
struct Sighting {
  // For what a file's schema or name shows.
  static constexpr uint64_t kWholeFile = UINT64_MAX;

  void Transfer(Archive& archive) { archive(sign, file, position, text); }

  Sign sign = Sign::kName;
  uint32_t file = 0;
  uint64_t position = kWholeFile;  // Of its row: a number, or in text an offset.
  std::string text;
};

struct ColumnEvidence {
  template <typename... More>
  bool Has(More... any) const {
    return (signs & SignsOf(any...)) != 0;
  }
  // The earliest sighting of any of these, or null.
  const Sighting* First(Signs any) const;
  void Transfer(Archive& archive) { archive(name, parent_size, signs, number_lead, sightings); }

  std::string name;
  // If it is a member of JSON objects, how much of its name is that of their column.
  std::optional<uint32_t> parent_size;
  Signs signs = 0;
  int64_t number_lead = 0;  // In CSV, how many more of its cells look like numbers than do not.
  std::vector<Sighting> sightings;
};

struct TableEvidence {
  void Transfer(Archive& archive) { archive(columns); }

  std::vector<ColumnEvidence> columns;
};

// Gathers the evidence of one block, for a reader that has numbered its columns.
class Observer {
 public:
  void Resize(size_t columns) { columns_.resize(columns); }
  void BeginRow(uint64_t position) { position_ = position; }

  Signs seen(uint32_t column) const { return columns_[column].signs; }
  bool Has(uint32_t column, Sign sign) const { return (seen(column) & SignsOf(sign)) != 0; }
  void Note(uint32_t column, Sign sign, std::string_view text = {}) {
    NoteAll(column, SignsOf(sign), text);
  }
  void NoteAll(uint32_t column, Signs signs, std::string_view text = {}) {
    if ((signs & ~seen(column)) != 0) Add(column, signs, text);
  }
  void CountCell(uint32_t column, bool is_number) { columns_[column].lead += is_number ? 1 : -1; }

  // `describe` gives each column its name. The next block starts afresh, so that what it shows does
  // not depend on which blocks this reader has had.
  TableEvidence Take(const std::function<void(uint32_t column, ColumnEvidence&)>& describe);

 private:
  struct Column {
    Signs signs = 0;
    int64_t lead = 0;
    uint32_t position = 0;  // In found_, if there are any signs.
  };

  void Add(uint32_t column, Signs signs, std::string_view text);

  std::vector<Column> columns_;
  std::vector<uint32_t> numbers_;  // Of the columns of found_.
  TableEvidence found_;
  uint64_t position_ = Sighting::kWholeFile;
};

// The start of some UTF-8, for a message.
std::string Excerpt(std::string_view text);

}  // namespace tensorwire
