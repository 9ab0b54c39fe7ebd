// Tables on their way to frames: text in blocks, batches, and records that are encoded already.

#include "boundary.h"
#include "tensorwire/columns/batch_encoder.h"
#include "tensorwire/pipeline/record_framer.h"
#include "tensorwire/text/csv_reader.h"
#include "tensorwire/text/json_reader.h"

namespace tensorwire::js {
namespace {

std::optional<std::string> OptionalTextAt(const val& object, const char* name) {
  return object[name].isUndefined() ? std::nullopt : std::optional(TextAt(object, name));
}

// The schema is empty, or one that parseRowSchema has accepted.
RecordFramer FramerFor(const val& options) {
  const std::string ddl = TextAt(options, "ddl");
  return {ddl.empty() ? RowSchema() : std::move(*ParseRowSchema(ddl)),
          LimitsFrom(options["limits"])};
}

TextColumn ColumnFrom(const val& column) {
  return {.name = TextAt(column, "name"),
          .form = *EnumAt<ColumnForm>(column, "form"),
          .kind = *EnumAt<Kind>(column, "kind"),
          .is_feature_list = FlagAt(column, "isFeatureList"),
          .keeps_integers = FlagAt(column, "keepsIntegers"),
          .parent = EnumAt<uint32_t>(column, "parent"),
          .constant = OptionalTextAt(column, "constant")};
}

CsvDialect DialectFrom(const val& dialect) {
  return {TextAt(dialect, "delimiter"), FlagAt(dialect, "quoting"), FlagAt(dialect, "skipsSpaces")};
}

class TextReader {
 public:
  explicit TextReader(const val& options) : framer_(FramerFor(options)) {
    TextTable table = {VectorFrom(options["columns"], ColumnFrom),
                       *EnumAt<Message>(options, "message"), FlagAt(options, "fillNull"),
                       LimitsFrom(options["limits"])};
    if (const val csv = options["csv"]; !csv.isUndefined()) {
      reader_.reset(
          csv_ = new CsvReader(std::move(table), DialectFrom(csv), FlagAt(csv, "decimalComma")));
      return;
    }
    const val json = options["json"];
    const auto choice = [](const val& one) {
      return std::pair(TextAt(one, "name"), *EnumAt<Choice>(one, "choice"));
    };
    reader_ = std::make_unique<JsonReader>(
        std::move(table),
        JsonReadOptions{EnumAt<JsonForm>(json, "form"), OptionalTextAt(json, "member"),
                        *EnumAt<Choice>(json, "choice"), VectorFrom(json["choices"], choice)});
  }

  val Read(const val& block) {
    block_.text.Clear();
    AppendFrom(block["text"], block_.text);
    block_.is_last = FlagAt(block, "isLast");
    block_.state = CountAt(block, "state");
    block_.observes = FlagAt(block, "observes");
    block_.skip = CountAt(block, "skip");
    block_.end = CountAt(block, "end");
    Result<BlockProgress> progress =
        reader_->Read(block_, [&](Bytes record) { return framer_.Add(record); });

    const Evidence::Reports reports = reader_->evidence().Take();
    const std::vector<int32_t> leads =
        csv_ != nullptr ? csv_->TakeNumberLeads() : std::vector<int32_t>();
    const Array frames = framer_.Finish();
    if (!progress.ok()) return ToJs(std::move(progress).status());

    // Another thread's reader numbers the columns differently, so they cross by name.
    ValuesBuilder names;
    ByteBuffer parent_sizes;
    for (size_t i = 0; i < reports.texts.length; ++i) {
      const uint32_t column = reports.words.values.as<uint32_t>()[i * Evidence::kWordsOfAReport];
      const std::optional<uint32_t> parent = reader_->ParentOf(column);
      names.AddString(AsBytes(reader_->NameOf(column)));
      parent_sizes.Push<int32_t>(parent ? static_cast<int32_t>(reader_->NameOf(*parent).size())
                                        : -1);
    }
    return Object(
        {{"used", Number(progress->used)},
         {"rows", Number(progress->rows)},
         {"state", Number(progress->state)},
         {"arrays", Arrays({frames, reports.words, reports.texts, names.Finish(DType::kString),
                            Array::Primitive(DType::kInt32, parent_sizes.Finish()),
                            Array::Primitive(DType::kInt32, Buffer::CopyOf(AsBytes(leads)))})}});
  }

 private:
  RecordFramer framer_;
  std::unique_ptr<TableReader> reader_;
  CsvReader* csv_ = nullptr;  // The same, if it is one.
  TextBlock block_;
};

// The first rows that are not blank, each with its cells, where it begins and ends, and any fault.
val FirstCsvRows(const val& bytes, bool is_last, const val& options, size_t count) {
  ByteBuffer text;
  AppendFrom(bytes, text);
  auto* const end = reinterpret_cast<char*>(text.Reserve(0));
  char* const begin = end - text.size();
  const CsvDialect dialect = DialectFrom(options);
  val rows = val::array();
  CsvRow row;
  for (char *at = begin, *next = nullptr; at != end && LengthOf(rows) < count; at = next) {
    next = ScanCsvRow(at, end, is_last, dialect, row);
    if (next == nullptr) break;
    ValuesBuilder cells;
    ByteBuffer quoted;
    bool is_blank = true;
    for (const CsvCell& cell : row.cells) {
      cells.AddString(AsBytes(cell.text));
      quoted.Push(cell.is_quoted);
      is_blank &= !cell.is_quoted && Trim(cell.text).empty();
    }
    if (is_blank) continue;
    rows.call<void>("push", Object({{"cells", ToJs(cells.Finish(DType::kString))},
                                    {"quoted", ToJs(quoted.Finish())},
                                    {"begin", Number(at - begin)},
                                    {"end", Number(next - begin)},
                                    {"fault", Text(row.fault != nullptr ? row.fault : "")}}));
  }
  return rows;
}

val FrameBatch(const val& features, const val& lists, const val& options) {
  RecordFramer framer = FramerFor(options);
  const Status status =
      EncodeBatch({ArrayFrom(features), ArrayFrom(lists)}, *EnumAt<Message>(options, "message"),
                  [&](Bytes record) { return framer.Add(record); });
  return status.ok() ? ToJs(framer.Finish()) : ToJs(status);
}

val FrameRecords(const val& array, const val& options) {
  RecordFramer framer = FramerFor(options);
  const Array records = ArrayFrom(array);
  for (size_t i = 0; i < records.length; ++i) {
    if (Status status = framer.Add(records.BytesAt(i)); !status.ok())
      return ToJs(std::move(status).WithRecord(i));
  }
  return ToJs(framer.Finish());
}

}  // namespace

EMSCRIPTEN_BINDINGS(import) {
  emscripten::class_<TextReader>("TextReader")
      .constructor<const val&>()
      .function("read", &TextReader::Read);
  emscripten::function("firstCsvRows", &FirstCsvRows);
  emscripten::function("frameBatch", &FrameBatch);
  emscripten::function("frameRecords", &FrameRecords);
}

}  // namespace tensorwire::js
