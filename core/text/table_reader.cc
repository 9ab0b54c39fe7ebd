#include "tensorwire/text/table_reader.h"

namespace tensorwire {

TableReader::TableReader(TextTable table) : table_(std::move(table)), writer_(table_) {
  evidence_.Resize(table_.columns.size());
}

TableReader::~TableReader() = default;

Result<BlockProgress> TableReader::Read(TextBlock& block, const EmitRecord& emit) {
  auto* const end = reinterpret_cast<char*>(block.text.Reserve(0));
  std::memset(end, 0, kPadding);
  char* const begin = end - block.text.size();
  char* at = begin;
  BlockProgress progress = {.state = block.state};
  writer_.Discard();

  const auto read_rows = [&]() -> Status {
    while (block.end == 0 || progress.rows < block.end) {
      TW_ASSIGN(char* const row_end, NextRow(at, end, block.is_last, progress.state));
      if (row_end == nullptr) break;
      evidence_.BeginRow(at - begin);
      if (block.observes) TW_TRY(Observe());
      if (progress.rows++ >= block.skip && block.end > 0) {
        TW_ASSIGN(const Bytes record, Encode());
        TW_TRY(emit(record));
      }
      at = row_end;
    }
    return {};
  };
  const Status status = read_rows();
  progress.used = at - begin;
  if (status.ok()) return progress;
  Error error = status.error();
  error.offset = progress.used;
  return Status(std::move(error));
}

}  // namespace tensorwire
