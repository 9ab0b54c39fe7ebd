#include "tensorwire/text/csv_printer.h"

#include <algorithm>
#include <cmath>

#include "tensorwire/base/simd.h"

namespace tensorwire {
namespace {

NameTable NamesOf(const RowSchema& schema) {
  NameTable names;
  for (const RowField& field : schema) static_cast<void>(names.Intern(field.name));
  return names;
}

constexpr uint8_t BitOf(CellForm form) { return 1 << static_cast<int>(form); }

}  // namespace

CsvPrinter::CsvPrinter(RowSchema schema, char delimiter, size_t batch_bytes)
    : checker_(std::move(schema)),
      finder_(NamesOf(checker_.schema())),
      delimiter_(delimiter),
      batch_bytes_(batch_bytes),
      forms_(checker_.schema().size()) {}

Parsing CsvPrinter::Prepare(ParseOptions& options) const {
  checker_.Select(options);
  return Parsing::kExamples;
}

void CsvPrinter::AddHeader() {
  for (const RowField& field : checker_.schema()) {
    if (&field != checker_.schema().data()) out_.Push(delimiter_);
    const size_t begin = out_.size();
    WriteText(Buffer::CopyOf(AsBytes(field.name)).bytes());
    QuoteFrom(begin, true);
  }
  out_.Push('\n');
}

Status CsvPrinter::Add(const Record& /*record*/, Payload /*payload*/) {
  TW_TRY(checker_.Check(parser().view()));
  const std::span<const Found> cells = finder_.Find(parser().view(), parser().names());
  const auto has_value = [&](const Found& cell) {
    if (checker_.schema()[&cell - cells.data()].is_feature_list()) return cell.is_list;
    return !cell.features.empty() && cell.features[0].kind != Kind::kNone;
  };
  if (std::none_of(cells.begin(), cells.end(), has_value)) out_.Append(kNoValues);
  for (uint32_t field = 0; field < cells.size(); ++field) {
    if (field > 0) out_.Push(delimiter_);
    if (has_value(cells[field])) WriteCell(field, cells[field]);
  }
  out_.Push('\n');
  return {};
}

void CsvPrinter::WriteCell(uint32_t field, const Found& found) {
  const RowField& column = checker_.schema()[field];
  const size_t begin = out_.size();
  if (column.is_scalar()) {
    // A number needs no quotes.
    const FeatureView& feature = found.features[0];
    if (column.type == RowType::kLong && !column.is_unsigned)
      return AppendInteger(OnlyInt64(feature), out_);
    if (feature.kind == Kind::kFloat)
      return AppendFloat(Load<float>(feature.data.data()), out_, Style::kJavaScript);
    if (column.type == RowType::kString) {
      ForEachString(feature, [&](PaddedBytes text) { WriteText(text); });
      NoteForm(field, begin);
    } else {
      WriteValue(ValueCursor(found.features).Next(), column, false);
      if (column.kind() != Kind::kBytes) return;
    }
  } else if (!found.is_list) {
    WriteList(found.features[0], column);
  } else {
    out_.Push('[');
    for (const FeatureView& step : found.features) {
      if (&step != found.features.data()) out_.Push(',');
      WriteList(step, column);
    }
    out_.Push(']');
  }
  QuoteFrom(begin, false);
}

void CsvPrinter::WriteList(const FeatureView& feature, const RowField& column) {
  out_.Push('[');
  for (ValueCursor cursor({&feature, 1}); cursor.left() > 0;) {
    WriteValue(cursor.Next(), column, true);
    if (cursor.left() > 0) out_.Push(',');
  }
  out_.Push(']');
}

void CsvPrinter::WriteValue(const Value& value, const RowField& column, bool in_list) {
  const RowType type = column.type;
  if (type == RowType::kString) {
    AppendJsonString(value.text, out_, Style::kJavaScript);
  } else if (type == RowType::kBinary) {
    // With room for the quotes, so that a large value is not moved to a larger buffer.
    out_.Reserve(value.text.size() / 3 * 4 + 32);
    out_.Append(R"({"base64":")");
    AppendBase64(AsBytes(value.text), out_);
    out_.Append("\"}");
  } else if (type == RowType::kBoolean) {
    out_.Append(value.integer != 0 ? "true" : "false");
  } else if (column.is_unsigned) {
    AppendInteger(static_cast<uint64_t>(value.integer), out_);
  } else if (value.kind == Kind::kInt64) {
    AppendInteger(value.integer, out_);
  } else {
    const bool as_string = in_list && !std::isfinite(value.real);
    if (as_string) out_.Push('"');
    AppendFloat(value.real, out_, Style::kJavaScript);
    if (as_string) out_.Push('"');
  }
}

void CsvPrinter::WriteText(PaddedBytes text) {
  if (LooksLikeFormula(AsText(text))) out_.Push('\'');
  out_.AppendPadded(text);
}

void CsvPrinter::NoteForm(uint32_t field, size_t cell_begin) {
  if ((forms_[field] & (BitOf(CellForm::kText) | BitOf(CellForm::kCode))) != 0) return;
  forms_[field] |= BitOf(cells_.FormOf(Trim(AsText(out_.bytes().subspan(cell_begin)))));
}

// A spreadsheet may split at a semicolon or a tab too, and find a formula after it. An import takes
// spaces off a name and skips a row of spaces, unless they are quoted; and it could mistake a comma
// or a bar for the delimiter, if they are in the header or there is only one column.
void CsvPrinter::QuoteFrom(size_t cell_begin, bool is_name) {
  const std::string_view text = AsText(out_.bytes().subspan(cell_begin));
  const size_t size = text.size();
  size_t quotes = 0;
  bool needs_quotes = is_name ? Trim(text).size() < size : Trim(text).empty();
  for (size_t at = 0; at < size; at += simd::kWidth) {
    const auto bytes = Load<simd::Vector>(out_.data() + cell_begin + at);
    const uint32_t within = simd::LowBits(std::min(size - at, simd::kWidth));
    const simd::Vector separators = (bytes == static_cast<int8_t>(delimiter_)) | (bytes == ';') |
                                    (bytes == '\t') | (bytes == '\n') | (bytes == '\r');
    quotes += std::popcount(simd::TopBits(bytes == '"') & within);
    needs_quotes |= (simd::TopBits(separators) & within) != 0;
  }
  if (is_name || forms_.size() == 1) needs_quotes |= text.find_first_of(",|") != text.npos;
  if (quotes == 0 && !needs_quotes) return;
  out_.Extend(quotes + 2);
  uint8_t* const cell = out_.data() + cell_begin;
  cell[size + quotes + 1] = '"';
  size_t left = size;
  for (; quotes > 0; --left) {
    cell[left + quotes] = cell[left - 1];
    if (cell[left - 1] == '"') cell[left + --quotes] = '"';
  }
  std::memmove(cell + 1, cell, left);
  cell[0] = '"';
}

CsvLines CsvPrinter::Finish() { return {out_.Finish(), Buffer::CopyOf(forms_)}; }

}  // namespace tensorwire
