// Prints records that fit a row schema as lines of CSV. A null is an empty cell, and the empty
// string is "". Lists and binary values are JSON. Text that a spreadsheet would run gets an
// apostrophe.

#pragma once

#include "tensorwire/query/name_finder.h"
#include "tensorwire/query/values.h"
#include "tensorwire/row/row_checker.h"
#include "tensorwire/text/csv_cell.h"

namespace tensorwire {

struct CsvLines {
  Buffer text;
  // For each field of strings, a bit for each CellForm that an import would find in its cells. Once
  // there is text among them, no more are looked at.
  Buffer forms;
};

class CsvPrinter : public Sink {
 public:
  CsvPrinter(RowSchema schema, char delimiter, size_t batch_bytes = 256 << 10);

  Parsing Prepare(ParseOptions& options) const override;
  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return out_.size() >= batch_bytes_; }
  // Adds the line of names.
  void AddHeader();
  CsvLines Finish();

 private:
  void WriteCell(uint32_t field, const Found& found);
  void WriteList(const FeatureView& feature, const RowField& column);
  void WriteValue(const Value& value, const RowField& column, bool in_list);
  void WriteText(PaddedBytes text);
  void NoteForm(uint32_t field, size_t cell_begin);
  void QuoteFrom(size_t cell_begin, bool is_name);

  RowChecker checker_;
  NameFinder finder_;
  char delimiter_;
  size_t batch_bytes_;
  ByteBuffer out_;
  CellReader cells_;
  std::vector<uint8_t> forms_;
};

}  // namespace tensorwire
