// The rows of a CSV file below its header. docs/tables.md has the rules.

#pragma once

#include "tensorwire/text/csv_cell.h"
#include "tensorwire/text/csv_scanner.h"
#include "tensorwire/text/json_columns.h"
#include "tensorwire/text/table_reader.h"

namespace tensorwire {

class CsvReader : public TableReader {
 public:
  // The table has the columns to encode. It observes all those of the header that may be wanted.
  CsvReader(TextTable table, std::span<const std::string> header, const ColumnSelection& selection,
            CsvDialect dialect, bool decimal_comma);

 private:
  Result<char*> NextRow(char*& at, char* end, bool is_last, uint32_t& state) override;
  Result<Bytes> ReadRow(const TextBlock& block) override;

  bool IsBlankRow() const;
  bool LooksLikeSeveralRows() const;
  void Observe(uint32_t column, std::string_view cell, const TextValue& number);
  void ObserveOther(uint32_t column, std::string_view cell);
  Status WriteText(uint32_t column);
  Status WriteList(uint32_t column, std::string_view cell);

  CsvDialect dialect_;
  size_t width_ = 0;
  std::vector<uint32_t> order_;  // The columns that are read, in the order of their names.
  CellReader cells_;
  JsonColumns lists_;
  CsvRow row_;
};

}  // namespace tensorwire
