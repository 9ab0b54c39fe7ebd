#include "tensorwire/file/read.h"

#include "tensorwire/columns/column_builder.h"
#include "tensorwire/file/known_kinds.h"
#include "tensorwire/file/reading.h"

namespace tensorwire {
namespace {

std::shared_ptr<Reading> OneByOne(const Paths& paths, FileOptions options, Parsing parsing) {
  options.threads = 1;
  return std::make_shared<Reading>(paths, std::move(options), ReadJob{[parsing] {
                                     return std::make_unique<OneRecord>(parsing);
                                   }});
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

FileRange<std::string_view> ReadRecords(const Paths& paths, FileOptions options) {
  options.features.reset();
  const auto reading = OneByOne(paths, std::move(options), Parsing::kNone);
  return FileRange<std::string_view>([reading, payload = std::string_view()]() mutable {
    return reading->Fill() ? &(payload = AsText(OneRecord::Of(reading->pump()).payload)) : nullptr;
  });
}

FileRange<ExampleRef> ReadExamples(const Paths& paths, FileOptions options) {
  const auto reading = OneByOne(paths, std::move(options), Parsing::kExamples);
  return FileRange<ExampleRef>(
      [reading, example = std::make_shared<ExampleRef>()]() -> const ExampleRef* {
        if (!reading->Fill()) return nullptr;
        FilePump& pump = reading->pump();
        const Record& record = OneRecord::Of(pump);
        example->PointAt(pump.pipeline().parser(), record, pump.path(record.place.file));
        return example.get();
      });
}

FileRange<Columns> ReadBatches(const Paths& paths, FileOptions options) {
  paths.RequireOneSplit();
  const bool has_threads = options.threads > 1;
  ReadJob job = {
      .make_sink = [size = options.batch_size] { return std::make_unique<ColumnBuilder>(size); },
      .take =
          [](Sink& sink) {
            return std::make_shared<Columns>(Columns{static_cast<ColumnBuilder&>(sink).Finish()});
          },
      .batch_rows = WholeBatchRows(options)};
  const auto reading = std::make_shared<Reading>(paths, std::move(options), std::move(job));
  return FileRange<Columns>([reading, has_threads, kinds = KnownKinds(),
                             output = std::optional<ReadOutput>()]() mutable -> const Columns* {
    output.reset();
    output = reading->Next();
    if (output && has_threads) kinds.Check(output->as<Columns>(), reading->path(*output, 0));
    return output ? &output->as<Columns>() : nullptr;
  });
}

FileRange<ParsedBatch> ReadParsed(const Paths& paths, const Specs& specs, FileOptions options) {
  paths.RequireOneSplit();
  Require(CheckSpecs(specs));
  options.features.reset();
  ReadJob job = {
      .make_sink =
          [specs, limits = options.limits, size = options.batch_size] {
            return std::make_unique<SpecParser>(specs, limits, size);
          },
      .take =
          [](Sink& sink) {
            return std::make_shared<ParsedBatch>(static_cast<SpecParser&>(sink).Finish(true));
          },
      .batch_rows = WholeBatchRows(options)};
  const auto reading = std::make_shared<Reading>(paths, std::move(options), std::move(job));
  // A batch's fault is thrown once the rows before it have been given.
  return FileRange<ParsedBatch>(
      [reading, output = std::optional<ReadOutput>()]() mutable -> const ParsedBatch* {
        for (;;) {
          if (output && !output->as<ParsedBatch>().fault.ok()) {
            const Error& error = output->as<ParsedBatch>().fault.error();
            throw FileError(reading->path(*output, error.file.value_or(0)), error);
          }
          output = reading->Next();
          if (!output || output->as<ParsedBatch>().rows > 0)
            return output ? &output->as<ParsedBatch>() : nullptr;
        }
      });
}

}  // namespace tensorwire
