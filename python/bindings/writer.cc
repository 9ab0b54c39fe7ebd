// Writing files. Python must not use one writer on two threads at once.

#include "record_tape.h"
#include "storage.h"
#include "tables.h"
#include "tensorwire/file/write.h"

namespace tensorwire::py {
namespace {

std::unique_ptr<FileWriter> BeginFiles(nb::handle path, nb::handle files, const nb::dict& given) {
  const WriteOptions options = {.compression = CompressionFrom(given),
                                .shards = OptionAt<size_t>(given, "shards").value_or(0),
                                .limits = LimitsFrom(given),
                                .overwrite = OptionAt<bool>(given, "overwrite").value_or(false),
                                .any_name = OptionAt<bool>(given, "any_name").value_or(false),
                                .allow = AllowFrom(given),
                                .storage = StorageFrom(files)};
  const std::string name = TextFrom(path);
  return WithoutGil([&] { return std::make_unique<FileWriter>(name, options); });
}

class Writer {
 public:
  Writer(nb::handle path, nb::handle files, const nb::dict& options)
      : tape_(options),
        options_(ImportOptionsFrom(options)),
        writer_(BeginFiles(path, files, options)),
        files_(writer_->files()) {}

  void WriteRecord(nb::handle record) {
    Taping(1, [&] { tape_.AddRecord(record); });
  }
  void WritePayload(nb::handle bytes) {
    Taping(1, [&] { tape_.AddPayload(bytes); });
  }
  void WriteRows(size_t rows, const nb::list& columns) {
    Taping(rows, [&] { tape_.AddRows(rows, columns); });
  }

  void WriteTable(nb::handle open, std::optional<uint64_t> rows) {
    const ArrowSource source = ArrowSourceFrom("", open, rows);
    Importing(options_, [&](const ImportOptions& options) {
      ImportArrow({&source, 1}, options, [&](const TablePlan& plan) {
        const nb::gil_scoped_acquire gil;
        for (const ColumnPlan& column : plan.columns)
          tape_.ExpectKind(column.name, column.kind, column.is_feature_list);
      });
    });
  }

  // As Spark writes them. With no schema, the one column holds whole records.
  void WriteFields(nb::handle open, const std::string& ddl, bool is_sequence) {
    const ArrowSource source = ArrowSourceFrom("", open, std::nullopt);
    const Message message = is_sequence ? Message::kSequenceExample : Message::kExample;
    ImportOptions own = options_;
    if (!ddl.empty()) own.schema = Checked(ParseRowSchema(ddl));
    Importing(std::move(own), [&](const ImportOptions& options) {
      ImportArrowRows(source, ddl.empty() ? std::nullopt : std::optional(message), options);
    });
  }

  void Close() {
    Flush();
    WithoutGil([&] { writer_->Close(); });
  }
  void Abort() { writer_.Reset(); }

  uint64_t records() const { return records_; }
  nb::list files() const { return ToTexts(files_); }

 private:
  template <typename Add>
  void Taping(size_t rows, Add add) {
    writer_.CheckUsable();
    add();
    records_ += rows;
    const uint64_t worth_a_flush =
        std::min<uint64_t>(256 << 10, options_.limits.max_record_bytes / 2);
    if (tape_.byte_size() >= worth_a_flush) Flush();
  }

  // After a failure some records are lost, so that nothing may be published.
  void Flush() {
    try {
      WithoutGil([&] {
        Require(tape_.Encode([&](Bytes record) {
          writer_->Write(AsText(record));
          return Status();
        }));
      });
    } catch (...) {
      Abort();
      throw;
    }
    if (!tape_.note().empty() && !std::exchange(has_told_, true)) options_.on_warning(tape_.note());
  }

  // Nor may a part of a table be published.
  template <typename Import>
  void Importing(ImportOptions options, Import import) {
    Flush();
    const uint64_t before = records_;
    options.poll = SignalPoll();
    options.on_records = [&](size_t /*file*/, const Array& frames) {
      records_ += frames.length;
      writer_->WriteFramed(frames.values.bytes());
    };
    try {
      WithoutGil([&] { import(options); });
    } catch (...) {
      if (records_ != before) Abort();
      throw;
    }
  }

  RecordTape tape_;
  ImportOptions options_;
  OfThisProcess<FileWriter> writer_;
  std::vector<std::string> files_;
  uint64_t records_ = 0;
  bool has_told_ = false;
};

}  // namespace

void BindWriter(nb::module_& module) {
  nb::class_<Writer>(module, "Writer")
      .def(nb::init<nb::handle, nb::handle, const nb::dict&>())
      .def("write_record", &Writer::WriteRecord)
      .def("write_payload", &Writer::WritePayload)
      .def("write_rows", &Writer::WriteRows)
      .def("write_table", &Writer::WriteTable, nb::arg(), nb::arg().none())
      .def("write_fields", &Writer::WriteFields)
      .def("close", &Writer::Close)
      .def("abort", &Writer::Abort)
      .def_prop_ro("records", &Writer::records)
      .def_prop_ro("files", &Writer::files);
}

}  // namespace tensorwire::py
