#include "tensorwire/text/csv_header.h"

#include <algorithm>

#include "tensorwire/example/name_table.h"
#include "tensorwire/text/csv_cell.h"

namespace tensorwire {
namespace {

constexpr size_t kRowsToCompare = 10;
// Once the header is whole, no more than this is read for the rows after it.
constexpr size_t kEnoughBytes = 4 << 20;
constexpr size_t kLongestHeader = 64 << 20;

// The first rows that are not blank, as one dialect cuts them.
struct Sample {
  struct Row : CsvRow {
    size_t begin = 0;
    size_t end = 0;
  };

  Sample(std::string_view text, bool is_last, CsvDialect given) : dialect(std::move(given)) {
    copy.Append(text);
    auto* const end = reinterpret_cast<char*>(copy.Reserve(0));
    char* const begin = end - text.size();
    Row row;
    for (char* at = begin; at != end && rows.size() < kRowsToCompare; at = begin + row.end) {
      const char* next = ScanCsvRow(at, end, is_last, dialect, row);
      if (next == nullptr) break;
      std::tie(row.begin, row.end) = std::pair(at - begin, next - begin);
      const auto is_blank = [](const CsvCell& cell) {
        return !cell.is_quoted && Trim(cell.text).empty();
      };
      if (!std::ranges::all_of(row.cells, is_blank)) rows.push_back(row);
    }
  }

  // How badly the rows fit the delimiter. The first number that differs decides.
  std::tuple<size_t, bool, double> Misfit() const {
    size_t cells = 0;
    size_t changes = 0;
    bool has_stray_quotes = false;
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto [least, most] =
          std::minmax({rows[i].cells.size(), rows[i - (i > 0 ? 1 : 0)].cells.size()});
      changes += most - least;
      cells += rows[i].cells.size();
      has_stray_quotes |= rows[i].fault != nullptr;
      for (const CsvCell& cell : rows[i].cells)
        has_stray_quotes |= !cell.is_quoted && cell.text.find('"') != std::string::npos;
    }
    if (rows.empty() || cells < 2 * rows.size()) return {SIZE_MAX, false, 0};
    return {changes, has_stray_quotes,
            -static_cast<double>(cells) / static_cast<double>(rows.size())};
  }

  CsvDialect dialect;
  ByteBuffer copy;  // The cells point into it.
  std::vector<Row> rows;
};

Sample BestSample(std::string_view text, bool is_last, const CsvHeaderOptions& options) {
  Sample best(text, is_last, {options.delimiter.value_or(","), options.quoting});
  for (const char* delimiter : {";", "\t", "|"}) {
    if (options.delimiter) break;
    Sample other(text, is_last, {delimiter, options.quoting});
    if (other.Misfit() < best.Misfit()) best = std::move(other);
  }
  if (best.rows.empty() || best.rows[0].cells.size() < 2 || best.dialect.delimiter == "\t")
    return best;
  // A space after each delimiter of the first row is a matter of style.
  const auto is_spaced = [](const CsvCell& cell) {
    return !cell.is_quoted && cell.text.starts_with(' ');
  };
  if (!std::all_of(best.rows[0].cells.begin() + 1, best.rows[0].cells.end(), is_spaced))
    return best;
  return {text, is_last, {best.dialect.delimiter, options.quoting, true}};
}

enum class Look : uint8_t { kWord, kNumber, kDigits };  // The last is such as a date or a time.

Look LookOf(const CsvCell& cell) {
  const std::string_view text = Trim(cell.text);
  if (text.find_first_of("0123456789") == std::string::npos) return Look::kWord;
  const CellForm form = CellReader().FormOf(text);
  if (form == CellForm::kNumber || form == CellForm::kLocalNumber) return Look::kNumber;
  return text.find_first_not_of("0123456789-+/:.TZ ") == std::string::npos ? Look::kDigits
                                                                           : Look::kWord;
}

// Numbers can be names too: 0, 1, 2 as pandas writes them, or rising years.
bool AreNumberedColumns(const std::vector<std::string_view>& numbers) {
  bool are_counted = numbers.size() > 1;
  bool are_years = true;
  for (size_t i = 0; i < numbers.size(); ++i) {
    are_counted &= numbers[i] == StrCat(i + (numbers[0] == "1" && numbers.size() > 4 ? 1 : 0));
    are_years &= numbers[i].size() == 4 && numbers[i] > "1700" && numbers[i] < "2200" &&
                 numbers[i].find('.') == std::string::npos &&
                 (i == 0 || numbers[i] > numbers[i - 1]);
  }
  return are_counted || (are_years && numbers.size() > 1);
}

// The first cell of the first row that looks like the values below it, if the row is no header.
std::optional<std::string_view> ValueInHeader(const std::vector<Sample::Row>& rows) {
  std::vector<std::string_view> values;
  for (size_t i = 0; i < rows[0].cells.size(); ++i) {
    const CsvCell& cell = rows[0].cells[i];
    const Look look = LookOf(cell);
    const auto is_alike = [&](const Sample::Row& row) {
      return i < row.cells.size() && LookOf(row.cells[i]) == look &&
             row.cells[i].is_quoted == cell.is_quoted;
    };
    if (look != Look::kWord &&
        (rows.size() == 1 || std::any_of(rows.begin() + 1, rows.end(), is_alike)))
      values.push_back(Trim(cell.text));
  }
  if (values.empty() || AreNumberedColumns(values)) return std::nullopt;
  return values[0];
}

Status CheckNames(const std::vector<std::string>& names) {
  NameTable seen;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) {
      return Fail(Code::kMalformed, "column ", i + 1,
                  " has no name; if a title is above the header, give the --header-line");
    }
    if (*seen.Intern(names[i]) < i)
      return Fail(Code::kMalformed, "two columns are named ", Quoted(names[i]));
  }
  return {};
}

Result<std::vector<std::string>> NamesOf(const Sample& sample, const CsvHeaderOptions& options) {
  const Sample::Row& first = sample.rows[0];
  if (first.fault != nullptr) {
    return Fail(Code::kMalformed, first.fault,
                "; if quotes are ordinary characters in this file, give --no-quoting");
  }
  if (options.columns) return *options.columns;
  if (const auto value = options.is_confirmed ? std::nullopt : ValueInHeader(sample.rows)) {
    return Fail(Code::kMalformed, Quoted(*value),
                " looks like a value, so the file seems to have no header; name its columns, as in "
                "--columns a,b,c, or confirm the header with --header-line");
  }
  std::vector<std::string> names;
  for (const CsvCell& cell : first.cells) {
    const std::string_view name = cell.is_quoted ? cell.text : Trim(cell.text);
    names.emplace_back(name.substr(name.starts_with('\'') && LooksLikeFormula(name) ? 1 : 0));
  }
  while (!names.empty() && names.back().empty()) names.pop_back();
  if (!names.empty() && names[0].empty()) names[0] = "index";  // As pandas and R leave it.
  return names;
}

// The size of a first line such as "sep=;", by which Excel is told the delimiter.
size_t SizeOfSeparatorLine(std::string_view text) {
  const bool is_one = text.size() > 5 && (text.starts_with("sep=") || text.starts_with("SEP="));
  return is_one && (text[5] == '\n' || text[5] == '\r') && text[4] != '"' && text[4] > 0 ? 6 : 0;
}

}  // namespace

Result<std::optional<CsvHeader>> ReadCsvHeader(std::string_view text, bool is_last,
                                               const CsvHeaderOptions& options) {
  const size_t start = SizeOfSeparatorLine(text);
  CsvHeaderOptions known = options;
  if (start > 0 && !known.delimiter) known.delimiter = text.substr(4, 1);
  const Sample sample = BestSample(text.substr(start), is_last, known);
  const size_t enough = is_last ? 0 : text.size() < kEnoughBytes ? kRowsToCompare : 1;
  if (sample.rows.size() < enough) {
    if (text.size() <= kLongestHeader) return std::optional<CsvHeader>();
    return Fail(Code::kMalformed, "the header has over 64 MiB; a closing quote may be missing");
  }
  if (sample.rows.empty()) return std::optional(CsvHeader{sample.dialect, {}, text.size()});

  const Sample::Row& first = sample.rows[0];
  Result<std::vector<std::string>> names = NamesOf(sample, known);
  Status fault = names.ok() ? CheckNames(*names) : Status(names.error());
  if (!fault.ok()) return std::move(fault).WithOffset(start + first.begin);
  return std::optional(
      CsvHeader{sample.dialect, std::move(*names), start + (known.columns ? 0 : first.end)});
}

}  // namespace tensorwire
