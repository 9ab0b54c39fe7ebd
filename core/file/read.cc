#include "tensorwire/file/read.h"

#include "tensorwire/columns/column_builder.h"
#include "tensorwire/file/file_pump.h"

namespace tensorwire {
namespace {

// Stops the pump at each record, which then stays where the reader has it.
struct OneRecord : Sink {
  explicit OneRecord(Parsing needed) : parsing(needed) {}

  Parsing Prepare(ParseOptions& /*options*/) const override { return parsing; }
  Status Add(const Record& next, Payload /*payload*/) override {
    record = next;
    return {};
  }
  bool Full() const override { return true; }

  Parsing parsing;
  Record record;
};

const Record& RecordOf(FilePump& pump) {
  return static_cast<OneRecord&>(pump.pipeline().sink()).record;
}

// Null if no row has any.
const Array* ValuesOf(const Batch& batch, std::string_view name, Kind kind) {
  const Array* column = batch.features.Field(name);
  if (column == nullptr || column->child().layout == Layout::kNull) return nullptr;
  if (column->child().dtype == DTypeOf(kind)) return &column->child();
  throw FileError("", Fail(Code::kMismatch, Quoted(name), " is not ", KindName(kind)).error());
}

}  // namespace

std::span<const int64_t> Columns::Int64s(std::string_view name) const {
  const Array* values = ValuesOf(*this, name, Kind::kInt64);
  return values != nullptr ? values->values.as<int64_t>() : std::span<const int64_t>();
}

std::span<const float> Columns::Floats(std::string_view name) const {
  const Array* values = ValuesOf(*this, name, Kind::kFloat);
  return values != nullptr ? values->values.as<float>() : std::span<const float>();
}

std::vector<std::string_view> Columns::Strings(std::string_view name) const {
  const Array* values = ValuesOf(*this, name, Kind::kBytes);
  std::vector<std::string_view> strings(values != nullptr ? values->length : 0);
  for (size_t i = 0; i < strings.size(); ++i) strings[i] = AsText(values->BytesAt(i));
  return strings;
}

std::span<const int32_t> Columns::Offsets(std::string_view name) const {
  const Array* column = features.Field(name);
  return column != nullptr ? column->offsets.as<int32_t>() : std::span<const int32_t>();
}

class ExampleCursor {
 public:
  ExampleCursor(Paths paths, FileOptions options)
      : pump_(std::move(paths), std::move(options),
              std::make_unique<OneRecord>(Parsing::kExamples)) {}

  const ExampleRef* Next() {
    if (!pump_.Fill()) return nullptr;
    example_.parser_ = &pump_.pipeline().parser();
    example_.record_ = RecordOf(pump_);
    example_.path_ = &pump_.path(example_.record_.place.file);
    example_.scratch_used_ = 0;
    return &example_;
  }

 private:
  FilePump pump_;
  ExampleRef example_;
};

FileRange<std::string_view> ReadRecords(Paths paths, FileOptions options) {
  options.features.reset();
  const auto pump = std::make_shared<FilePump>(std::move(paths), std::move(options),
                                               std::make_unique<OneRecord>(Parsing::kNone));
  return FileRange<std::string_view>([pump, payload = std::string_view()]() mutable {
    return pump->Fill() ? &(payload = AsText(RecordOf(*pump).payload)) : nullptr;
  });
}

FileRange<ExampleRef> ReadExamples(Paths paths, FileOptions options) {
  const auto cursor = std::make_shared<ExampleCursor>(std::move(paths), std::move(options));
  return FileRange<ExampleRef>([cursor] { return cursor->Next(); });
}

FileRange<Columns> ReadBatches(Paths paths, FileOptions options) {
  auto builder = std::make_unique<ColumnBuilder>(options.batch_size);
  const auto pump =
      std::make_shared<FilePump>(std::move(paths), std::move(options), std::move(builder));
  return FileRange<Columns>([pump, columns = Columns()]() mutable {
    return pump->Fill()
               ? &(columns = {static_cast<ColumnBuilder&>(pump->pipeline().sink()).Finish()})
               : nullptr;
  });
}

}  // namespace tensorwire
