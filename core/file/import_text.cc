// CSV and JSON, in two passes: for the types of the columns, and to encode the rows.

#include "tensorwire/file/importing.h"
#include "tensorwire/file/text_file.h"
#include "tensorwire/table/record_block.h"
#include "tensorwire/text/csv_reader.h"
#include "tensorwire/text/json_reader.h"

namespace tensorwire {
namespace {

class TextImport {
 public:
  TextImport(const Paths& paths, const ImportOptions& options)
      : paths_(paths), options_(options), rules_(RulesOf(options)), planner_(rules_) {}

  void Run() {
    const size_t files = paths_.parts().size();
    for (size_t file = 0; file < files; ++file) {
      if (paths_.format() == Format::kCsv) {
        headers_.push_back(HeaderOf(file));
        Note(EvidenceOfCsvHeader(headers_.back().names), file, 0);
      }
      Note(EvidenceOfFolders(paths_.folder_values()[file]), file, 0);
    }
    for (size_t file = 0; file < files; ++file) Pass(file, nullptr);
    const Decision decision = Checked(planner_.Decide(), NameOf(0));
    const auto locate = [&](const Sighting& seen) {
      const bool has_line = seen.position != Sighting::kWholeFile;
      return std::pair(NameOf(seen.file), has_line ? Line(seen.file, seen.position) : "");
    };
    GiveRemarks(decision, locate, options_.on_warning);
    CheckNamedColumns(options_, planner_.names());
    for (size_t file = 0; file < files; ++file) Pass(file, &decision.plan);
  }

 private:
  const std::string& NameOf(size_t file) const { return paths_.parts()[file].path; }
  std::string Line(size_t file, uint64_t offset) const {
    return StrCat("line ", TextFile::LineAt(paths_.parts()[file], options_, offset));
  }
  FileError FaultAt(size_t file, uint64_t offset, const Status& cause) const {
    return BadInput(NameOf(file), Line(file, offset), cause.error());
  }
  void Note(const TableEvidence& evidence, size_t file, uint64_t offset) {
    Checked(planner_.Add(evidence, file, offset), NameOf(file));
  }

  // Its size counts from the start of the file.
  CsvHeader HeaderOf(size_t file) const {
    constexpr size_t kLongest = 64 << 20;
    const FilePart& part = paths_.parts()[file];
    const uint64_t start = TextFile::OffsetOf(part, options_, options_.header_line);
    TextFile text(part, options_, start);
    for (ByteBuffer block; block.size() <= kLongest;) {
      const bool is_last = text.Read(block.size() + 1, block);
      Result<std::optional<CsvHeader>> header =
          ReadCsvHeader(AsText(block.bytes()), is_last, options_.csv);
      if (!header.ok()) {
        const uint64_t offset = start + header.error().offset.value_or(0);
        throw FaultAt(file, offset, std::move(header).status());
      }
      if (*header) return {(*header)->dialect, (*header)->names, start + (*header)->size};
    }
    throw FaultAt(file, start,
                  Fail(Code::kLimit, "the header has over 64 MiB; a closing quote may be missing"));
  }

  std::unique_ptr<TableReader> ReaderFor(size_t file, const TablePlan& plan) const {
    TextTable table = {plan.columns, plan.message, paths_.folder_values()[file],
                       options_.fills_nulls, options_.limits};
    if (headers_.empty())
      return std::make_unique<JsonReader>(std::move(table),
                                          JsonReadOptions{.selection = rules_.selection});
    return std::make_unique<CsvReader>(std::move(table), headers_[file].names, rules_.selection,
                                       headers_[file].dialect, options_.has_decimal_comma);
  }

  // Without a plan it only observes.
  void Pass(size_t file, const TablePlan* plan) {
    constexpr size_t kLongestRow = 1 << 30;
    const std::unique_ptr<TableReader> reader = ReaderFor(file, plan ? *plan : TablePlan());
    RecordBlock records(options_.schema, options_.limits);
    uint64_t offset = headers_.empty() ? 0 : headers_[file].size;
    TextFile text(paths_.parts()[file], options_, offset);
    TextBlock block = {.is_last = false, .observes = plan == nullptr, .encodes = plan != nullptr};
    for (ByteBuffer rest; !block.is_last;) {
      // Doubling keeps the time for one long row in proportion to its length.
      block.is_last = text.Read(rest.size() + 1, rest);
      block.text.Clear();
      block.text.Append(rest.bytes());
      const BlockProgress progress =
          reader->Read(block, [&](Bytes record) { return records.Add(record); });
      if (plan == nullptr) Note(reader->TakeEvidence(), file, offset);
      offset += progress.used;
      if (!progress.fault.ok()) throw FaultAt(file, offset, progress.fault);
      GiveRecords(options_, file, NameOf(file), records.Finish());
      block.state = progress.state;
      rest.DropFront(progress.used);
      if (rest.size() >= kLongestRow)
        throw FaultAt(
            file, offset,
            Fail(Code::kLimit, "the row has over 1 GiB of text; a closing quote may be missing"));
    }
  }

  const Paths& paths_;
  const ImportOptions& options_;
  ImportRules rules_;
  TablePlanner planner_;
  std::vector<CsvHeader> headers_;  // For CSV, one for each file.
};

}  // namespace

void ImportText(const Paths& paths, const ImportOptions& options) {
  TextImport(paths, options).Run();
}

}  // namespace tensorwire
