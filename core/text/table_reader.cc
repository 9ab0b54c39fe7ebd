#include "tensorwire/text/table_reader.h"

namespace tensorwire {

TableReader::TableReader(TextTable table) : table_(std::move(table)), writer_(table_) {
  evidence_.Resize(table_.columns.size());
}

TableReader::~TableReader() = default;

TableEvidence TableReader::TakeEvidence() {
  return evidence_.Take([&](uint32_t column, ColumnEvidence& found) { Describe(column, found); });
}

BlockProgress TableReader::Read(TextBlock& block, const EmitRecord& emit) {
  auto* const end = reinterpret_cast<char*>(block.text.Reserve(0));
  std::memset(end, 0, kPadding);
  char* const begin = end - block.text.size();
  char* at = begin;
  BlockProgress progress = {.state = block.state};
  writer_.Discard();

  const auto read_rows = [&]() -> Status {
    for (;; ++progress.rows) {
      TW_ASSIGN(char* const row_end, NextRow(at, end, block.is_last, progress.state));
      if (row_end == nullptr) break;
      evidence_.BeginRow(at - begin);
      TW_ASSIGN(const Bytes record, ReadRow(block));
      if (block.encodes) TW_TRY(emit(record));
      at = row_end;
    }
    return {};
  };
  progress.fault = read_rows();
  progress.used = at - begin;
  return progress;
}

}  // namespace tensorwire
