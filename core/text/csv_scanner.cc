#include "tensorwire/text/csv_scanner.h"

#include <utility>

#include "tensorwire/base/simd.h"
#include "tensorwire/text/text_value.h"

namespace tensorwire {
namespace {

// The next `byte` or line end. The text ends in one, so there is no other bound to check.
char* Find(char* at, char byte) {
  for (;; at += simd::kWidth) {
    const auto bytes = Load<simd::Vector>(reinterpret_cast<const uint8_t*>(at));
    const uint32_t found =
        simd::TopBits((bytes == static_cast<int8_t>(byte)) | (bytes == '\n') | (bytes == '\r'));
    if (found != 0) return at + std::countr_zero(found);
  }
}

char* FindCellEnd(char* at, const char* end, const std::string& delimiter) {
  for (;; ++at) {
    at = Find(at, delimiter[0]);
    if (delimiter.size() == 1 || *at != delimiter[0] ||
        std::string_view(at, end - at).starts_with(delimiter))
      return at;
  }
}

// Adds the cell whose opening quote is at `at`, and returns the end of its closing quote.
char* ScanQuoted(char* at, char* end, CsvRow& row) {
  char* const begin = ++at;
  char* written = begin;
  for (;;) {
    char* found = Find(at, '"');
    for (; *found != '"' && found != end; found = Find(found + 1, '"'))
      row.has_quoted_line_end = true;
    if (written != at) std::memmove(written, at, found - at);
    written += found - at;
    if (found == end || found[1] != '"') {
      if (found == end) row.fault = "a quote is opened and never closed";
      row.cells.push_back({{begin, static_cast<size_t>(written - begin)}, true});
      return found == end ? end : found + 1;
    }
    *written++ = '"';
    at = found + 2;
  }
}

[[gnu::noinline]] char* SkipSpaces(char* at, const char* end, const std::string& delimiter) {
  const std::string_view cell(at, FindCellEnd(at, end, delimiter) - at);
  const std::string_view trimmed = Trim(cell);
  return at + (trimmed.empty() ? cell.size() : trimmed.data() - at);
}

}  // namespace

char* ScanCsvRow(char* at, char* end, bool is_last, const CsvDialect& dialect, CsvRow& row) {
  *end = '\n';
  row.cells.clear();
  row.has_quoted_line_end = false;
  row.fault = nullptr;
  const std::string& delimiter = dialect.delimiter;
  for (;; at += delimiter.size()) {
    if (dialect.skips_spaces) {
      at = SkipSpaces(at, end, delimiter);
    } else if (*at == ' ' && dialect.quoting && *SkipSpaces(at, end, delimiter) == '"') {
      row.fault = "a cell has spaces before its opening quote";
    }
    if (*at == '"' && dialect.quoting) {
      char* const closed = ScanQuoted(at, end, row);
      at = FindCellEnd(closed, end, delimiter);
      if (at != closed) row.fault = "a cell goes on after its closing quote";
    } else {
      char* const begin = std::exchange(at, FindCellEnd(at, end, delimiter));
      row.cells.push_back({{begin, static_cast<size_t>(at - begin)}, false});
    }
    if (*at == '\n' || *at == '\r') break;
  }
  if (at == end) return is_last ? end : nullptr;
  // A line feed that is cut off from its return is an empty row, which does no harm.
  return at + (at[0] == '\r' && at[1] == '\n' && at + 1 != end ? 2 : 1);
}

}  // namespace tensorwire
