// Cuts CSV into cells, as in RFC 4180. Any line ending ends a row, and a quote that does not begin
// a cell is an ordinary character.

#pragma once

#include <string>
#include <vector>

#include "tensorwire/base/bytes.h"

namespace tensorwire {

struct CsvDialect {
  std::string delimiter = ",";  // Not empty, and without quotes or line ends.
  bool quoting = true;
  bool skips_spaces = false;  // At the start of each cell.
};

struct CsvCell {
  std::string_view text;
  bool is_quoted = false;
};

struct CsvRow {
  std::vector<CsvCell> cells;
  bool has_quoted_line_end = false;
  // What is wrong with its quotes, if anything is. The cells are then a guess.
  const char* fault = nullptr;
};

// Reads the row at `at`, and returns its end; null if more text could change it. Doubled quotes are
// undone in place. `end` must be followed by kPadding bytes, of which it overwrites the first.
char* ScanCsvRow(char* at, char* end, bool is_last, const CsvDialect& dialect, CsvRow& row);

}  // namespace tensorwire
