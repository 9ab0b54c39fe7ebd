// The start of a CSV file: how it is written, and the names of its columns.

#pragma once

#include <optional>

#include "tensorwire/base/status.h"
#include "tensorwire/text/csv_scanner.h"

namespace tensorwire {

// What the user has said.
struct CsvHeaderOptions {
  std::optional<std::string> delimiter;
  bool quoting = true;
  bool is_confirmed = false;  // The first row is the header, whatever it holds.
  std::optional<std::vector<std::string>> columns;  // The names of a file that has no header.
};

struct CsvHeader {
  CsvDialect dialect;
  std::vector<std::string> names;  // An empty file has none.
  size_t size = 0;                 // The rows begin here.
};

// Nothing if more text is needed. A failure has the offset of the row.
Result<std::optional<CsvHeader>> ReadCsvHeader(std::string_view text, bool is_last,
                                               const CsvHeaderOptions& options);

}  // namespace tensorwire
