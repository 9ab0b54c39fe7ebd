// The rows of a CSV file below its header. docs/tables.md has the rules.

#pragma once

#include "tensorwire/text/csv_cell.h"
#include "tensorwire/text/csv_scanner.h"
#include "tensorwire/text/json_columns.h"
#include "tensorwire/text/table_reader.h"

namespace tensorwire {

class CsvReader : public TableReader {
 public:
  // The table begins with the header's columns, in order. Any others are constants.
  CsvReader(TextTable table, CsvDialect dialect, bool decimal_comma);

  // For each column: how many more of the cells that were observed look like numbers than do not.
  // It then starts from 0 again.
  std::vector<int32_t> TakeNumberLeads();

 private:
  Result<char*> NextRow(char*& at, char* end, bool is_last, uint32_t& state) override;
  Status Observe() override;
  Result<Bytes> Encode() override;

  bool IsBlankRow() const;
  bool LooksLikeSeveralRows() const;
  void ObserveOther(uint32_t column, std::string_view cell);
  Status WriteList(uint32_t column, std::string_view cell);

  CsvDialect dialect_;
  size_t width_ = 0;
  std::vector<uint32_t> order_;  // The columns that are read, in the order of their names.
  CellReader cells_;
  JsonColumns lists_;
  CsvRow row_;
  std::vector<int32_t> number_leads_;
};

}  // namespace tensorwire
