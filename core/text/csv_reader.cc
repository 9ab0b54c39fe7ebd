#include "tensorwire/text/csv_reader.h"

#include <algorithm>

#include "tensorwire/base/sort.h"

namespace tensorwire {

namespace {

// The header's columns, in order, and then the constants.
TextTable InOrderOf(std::span<const std::string> header, TextTable table) {
  const std::vector<ColumnPlan> planned = std::exchange(table.columns, {});
  NameTable names;
  for (const std::string& name : header) {
    static_cast<void>(names.Intern(name));
    table.columns.push_back({name});
  }
  for (const ColumnPlan& column : planned) {
    if (const std::optional<NameId> position = names.Find(column.name))
      table.columns[*position] = column;
    if (column.form == ColumnForm::kConstant) table.columns.push_back(column);
  }
  return table;
}

}  // namespace

[[gnu::cold]] CsvReader::CsvReader(TextTable table, std::span<const std::string> header,
                                   const ColumnSelection& selection, CsvDialect dialect,
                                   bool decimal_comma)
    : TableReader(InOrderOf(header, std::move(table))),
      dialect_(std::move(dialect)),
      width_(header.size()),
      cells_(decimal_comma),
      lists_(table_, evidence_, writer_) {
  order_ = SortedOrder(width_, [&](uint32_t a, uint32_t b) { return header[a] < header[b]; });
  std::erase_if(order_, [&](uint32_t i) { return !selection.MayWant(header[i]); });
}

// Quoted spaces are a value, if the row is wide enough to have values.
bool CsvReader::IsBlankRow() const {
  return std::all_of(row_.cells.begin(), row_.cells.end(), [&](const CsvCell& cell) {
    return Trim(cell.text).empty() &&
           (!cell.is_quoted || (!cell.text.empty() && row_.cells.size() < width_));
  });
}

Result<char*> CsvReader::NextRow(char*& at, char* end, bool is_last, uint32_t& /*state*/) {
  while (at != end) {
    char* const row_end = ScanCsvRow(at, end, is_last, dialect_, row_);
    if (row_end == nullptr) break;
    if (row_.fault != nullptr) {
      return Fail(Code::kMalformed, row_.fault,
                  "; if quotes are ordinary characters in this file, give --no-quoting");
    }
    if (IsBlankRow()) {
      at = row_end;
      continue;
    }
    const std::vector<CsvCell>& cells = row_.cells;
    if (cells.size() >= width_ &&
        std::all_of(cells.begin() + static_cast<ptrdiff_t>(width_), cells.end(),
                    [](const CsvCell& cell) { return cell.text.empty(); }))
      return row_end;
    return Fail(
        Code::kMalformed, "it has ", cells.size(), " cells, but the header names ", width_,
        "; check the --delimiter, or if a title is above the header, give the --header-line");
  }
  return nullptr;
}

// A stray quote at the start of a cell runs on to the next one, and takes in the rows between.
[[gnu::noinline]] bool CsvReader::LooksLikeSeveralRows() const {
  size_t cells = 0;  // Of this line, were quotes ordinary characters.
  for (const CsvCell& cell : row_.cells) {
    ++cells;
    // Whatever has doubled a quote has meant the others too.
    if (cell.is_quoted && cell.text.find('"') != std::string_view::npos) return false;
    for (std::string_view rest = cell.text; !rest.empty(); rest.remove_prefix(1)) {
      if (rest[0] == dialect_.delimiter[0] && rest.starts_with(dialect_.delimiter)) ++cells;
      const bool ends_line = rest[0] == '\n' || (rest[0] == '\r' && !rest.starts_with("\r\n"));
      if (ends_line && std::exchange(cells, 1) != width_) return false;
    }
  }
  return cells == width_ && width_ > 1;
}

Result<Bytes> CsvReader::ReadRow(const TextBlock& block) {
  if (block.observes && row_.has_quoted_line_end)
    evidence_.Note(0, LooksLikeSeveralRows() ? Sign::kSwallowedRows : Sign::kQuotedLines);
  for (const uint32_t column : order_) {
    const ColumnForm form = block.encodes ? table_.columns[column].form : ColumnForm::kSkipped;
    if (form == ColumnForm::kText) TW_TRY(WriteText(column));
    const bool is_left_to_write = form != ColumnForm::kText && form != ColumnForm::kSkipped;
    if (!is_left_to_write && !block.observes) continue;
    const std::string_view cell = Trim(row_.cells[column].text);
    if (CellReader::IsMissing(cell)) continue;
    const TextValue number = cells_.Number(cell);
    if (block.observes) Observe(column, cell, number);
    if (is_left_to_write)
      TW_TRY(form == ColumnForm::kNumber ? writer_.AddValue(column, number)
                                         : WriteList(column, cell));
  }
  return block.encodes ? writer_.Finish(table_.message) : Bytes();
}

[[gnu::always_inline]] inline void CsvReader::Observe(uint32_t column, std::string_view cell,
                                                      const TextValue& number) {
  const bool is_number = number.type != TextValue::kText;
  evidence_.CountCell(column, is_number || IsNumberWithUnit(cell));
  if (evidence_.Has(column, Sign::kTextCell) || evidence_.Has(column, Sign::kCodeCell)) return;
  if (!is_number) return ObserveOther(column, cell);
  evidence_.Note(column, Sign::kNumberCell);
  ObserveValue(column, number, evidence_);
}

[[gnu::noinline]] void CsvReader::ObserveOther(uint32_t column, std::string_view cell) {
  const Json list = cells_.List(cell);
  if (list != nullptr) lists_.Observe(column, list);
  const CellForm form = list != nullptr ? CellForm::kJson : cells_.FormOfOther(cell);
  evidence_.Note(column,
                 static_cast<Sign>(static_cast<int>(Sign::kNumberCell) + static_cast<int>(form)),
                 cell);
}

[[gnu::always_inline]] inline Status CsvReader::WriteText(uint32_t column) {
  auto [cell, is_quoted] = row_.cells[column];
  if (cell.empty() ? !is_quoted : cell[0] == kNoValues[0] && cell == kNoValues) return {};
  if (cell.starts_with('\'') && LooksLikeFormula(cell)) cell.remove_prefix(1);
  return writer_.AddValue(column, {TextValue::kText, cell});
}

[[gnu::noinline]] Status CsvReader::WriteList(uint32_t column, std::string_view cell) {
  const ColumnPlan& type = table_.columns[column];
  if (const Json list = cells_.List(cell)) return lists_.Write(column, list, type.is_feature_list);
  const TextValue value = {TextValue::kText, cell};
  if (type.kind == Kind::kBytes || type.is_feature_list)
    return writer_.Misfit(column, value, "is not a JSON list");
  return writer_.AddValue(column, value);
}

}  // namespace tensorwire
