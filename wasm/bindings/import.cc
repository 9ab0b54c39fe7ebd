// Tables on their way to records: the plan of their columns, and the readers of text. Evidence and
// plans cross as the bytes of an Archive, since they also go between threads.

#include "sink.h"
#include "tensorwire/table/record_block.h"
#include "tensorwire/text/csv_header.h"
#include "tensorwire/text/csv_reader.h"
#include "tensorwire/text/json_reader.h"

namespace tensorwire::js {
namespace {

ColumnSelection SelectionFrom(const val& rules) {
  return {NamesAt(rules, "keep"), NamesFrom(rules["drop"]), NamesFrom(rules["tested"]),
          FlagAt(rules, "testsAll")};
}

ImportRules RulesFrom(const val& rules) {
  const auto cast = [](const val& one) {
    return std::pair(TextAt(one, "name"), *EnumAt<Kind>(one, "kind"));
  };
  return {.selection = SelectionFrom(rules),
          .schema = SchemaAt(rules),
          .casts = VectorFrom(rules["cast"], cast),
          .filtered = NamesFrom(rules["filtered"]),
          .keys = NamesFrom(rules["keys"]),
          .split_keys = NamesFrom(rules["splitKeys"]),
          .is_exact = FlagAt(rules, "isExact"),
          .has_decimal_comma = FlagAt(rules, "decimalComma"),
          .is_quoting_given = FlagAt(rules, "isQuotingGiven"),
          .limits = LimitsFrom(rules["limits"])};
}

val PlaceToJs(const std::optional<Sighting>& place) {
  if (!place) return val::undefined();
  const bool is_whole_file = place->position == Sighting::kWholeFile;
  return Object({{"file", Number(place->file)},
                 {"position", is_whole_file ? val::undefined() : Number(place->position)}});
}

val RemarkToJs(const Remark& remark) {
  return Object({{"level", Number(remark.level)},
                 {"feature", Text(remark.feature)},
                 {"place", PlaceToJs(remark.place)},
                 {"text", Text(remark.text)},
                 {"other", PlaceToJs(remark.other)},
                 {"advice", Text(remark.advice)}});
}

val ColumnToJs(const ColumnPlan& column) {
  return Object({{"name", Text(column.name)},
                 {"kind", Number(column.kind)},
                 {"isFeatureList", val(column.is_feature_list)}});
}

class Planner {
 public:
  explicit Planner(const val& rules) : planner_(RulesFrom(rules)) {}

  val Add(const val& evidence, uint32_t file, double position) {
    return Added(Archive::Read<TableEvidence>(BufferFrom(evidence).bytes()), file, position);
  }
  val AddCsvHeader(const val& names, uint32_t file) {
    return Added(EvidenceOfCsvHeader(NamesFrom(names)), file, 0);
  }
  val AddFolders(const val& values, uint32_t file) {
    return Added(EvidenceOfFolders(PairsFrom(values)), file, 0);
  }

  val Decide() {
    return ToJs(planner_.Decide(), [&](Decision& decision) {
      val names = val::array();
      for (NameId i = 0; i < planner_.names().size(); ++i) names.set(i, Text(planner_.names()[i]));
      const bool is_settled = decision.undecided.columns.empty();
      return Object(
          {{"plan", ToJs(Archive::Write(decision.plan))},
           {"undecided", is_settled ? val::undefined() : ToJs(Archive::Write(decision.undecided))},
           {"message", Number(decision.plan.message)},
           {"columns", List(decision.plan.columns, ColumnToJs)},
           {"kept", List(decision.kept, ColumnToJs)},
           {"names", names},
           {"remarks", List(decision.remarks, RemarkToJs)},
           {"texts", List(decision.texts, Text)},
           {"doubles", List(decision.doubles, Text)},
           {"forms", FactsToJs(decision.forms)}});
    });
  }

 private:
  val Added(const TableEvidence& evidence, uint32_t file, double position) {
    return ToJs(planner_.Add(evidence, file, static_cast<uint64_t>(position)),
                [](bool is_new) { return val(is_new); });
  }

  TablePlanner planner_;
};

class TextReader {
 public:
  explicit TextReader(const val& settings) : TextReader(settings, settings["rules"]) {}

  val Read(const val& block) {
    block_.text.Clear();
    AppendFrom(block["text"], block_.text);
    block_.is_last = FlagAt(block, "isLast");
    block_.state = CountAt(block, "state");
    block_.observes = FlagAt(block, "observes");
    const BlockProgress progress =
        reader_->Read(block_, [&](Bytes record) { return records_.Add(record); });
    TableEvidence evidence = reader_->TakeEvidence();
    return Object({{"used", Number(progress.used)},
                   {"state", Number(progress.state)},
                   {"fault", ToJs(progress.fault)},
                   {"records", ToJs(records_.Finish())},
                   {"evidence", ToJs(Archive::Write(evidence))}});
  }

 private:
  TextReader(const val& settings, const val& rules)
      : records_(SchemaAt(rules), LimitsFrom(rules["limits"])) {
    block_.encodes = !settings["plan"].isUndefined();
    TablePlan plan;
    if (block_.encodes) plan = Archive::Read<TablePlan>(BufferFrom(settings["plan"]).bytes());
    TextTable table = {std::move(plan.columns), plan.message, PairsFrom(settings["folders"]),
                       FlagAt(rules, "fillNull"), LimitsFrom(rules["limits"])};
    if (const val csv = settings["csv"]; !csv.isUndefined()) {
      const CsvDialect dialect = {TextAt(csv, "delimiter"), FlagAt(csv, "quoting"),
                                  FlagAt(csv, "skipsSpaces")};
      reader_ =
          std::make_unique<CsvReader>(std::move(table), NamesFrom(csv["names"]),
                                      SelectionFrom(rules), dialect, FlagAt(rules, "decimalComma"));
    } else {
      const val json = settings["json"];
      reader_ = std::make_unique<JsonReader>(
          std::move(table), JsonReadOptions{EnumAt<JsonForm>(json, "form"),
                                            OptionalTextAt(json, "member"), SelectionFrom(rules)});
    }
  }

  RecordBlock records_;
  std::unique_ptr<TableReader> reader_;
  TextBlock block_;
};

val CsvHeaderOf(const val& text, bool is_last, const val& options) {
  const CsvHeaderOptions said = {OptionalTextAt(options, "delimiter"), FlagAt(options, "quoting"),
                                 FlagAt(options, "isConfirmed"), NamesAt(options, "columns")};
  return ToJs(ReadCsvHeader(AsText(BufferFrom(text).bytes()), is_last, said),
              [](const std::optional<CsvHeader>& header) {
                if (!header) return val::undefined();
                return Object({{"delimiter", Text(header->dialect.delimiter)},
                               {"quoting", val(header->dialect.quoting)},
                               {"skipsSpaces", val(header->dialect.skips_spaces)},
                               {"names", List(header->names, Text)},
                               {"size", Number(header->size)}});
              });
}

}  // namespace

EMSCRIPTEN_BINDINGS(import) {
  emscripten::class_<Planner>("Planner")
      .constructor<const val&>()
      .function("add", &Planner::Add)
      .function("addCsvHeader", &Planner::AddCsvHeader)
      .function("addFolders", &Planner::AddFolders)
      .function("decide", &Planner::Decide);
  emscripten::class_<TextReader>("TextReader")
      .constructor<const val&>()
      .function("read", &TextReader::Read);
  emscripten::function("csvHeaderOf", &CsvHeaderOf);
}

}  // namespace tensorwire::js
