#include "tensorwire/file/arrow.h"

#include <cerrno>
#include <map>
#include <set>

#include "tensorwire/file/read.h"
#include "tensorwire/file/reading.h"
#include "tensorwire/file/reports.h"
#include "tensorwire/pipeline/payload_sinks.h"
#include "tensorwire/table/arrow_export.h"
#include "tensorwire/table/inferred_columns.h"
#include "tensorwire/table/tensor_table.h"

namespace tensorwire {
namespace {

Status Unexportable(const std::string& name, std::string_view why) {
  return Fail(Code::kMismatch, Quoted(name), " cannot be a column of Arrow: it ", why);
}

// A struct with no rows. A batch keeps the kinds of those before it, so the last column of a name
// has its type.
Array TypeOf(const Paths& paths, const FileOptions& options) {
  std::map<std::string, Array> types;
  for (const Batch& batch : ReadBatches(paths, Quiet(options))) {
    for (const Array* part : {&batch.features, &batch.feature_lists}) {
      for (size_t i = 0; i < part->names.size(); ++i) {
        const Array& column = part->children[i];
        const auto [known, is_new] = types.try_emplace(part->names[i]);
        const auto is_nested = [](const Array& one) { return one.child().layout == Layout::kList; };
        const auto is_blank = [](const Array& one) { return one.child().layout == Layout::kNull; };
        if (!is_new && is_blank(column)) continue;
        if (!is_new && !is_blank(known->second) && is_nested(column) != is_nested(known->second))
          throw FileError(
              "", Unexportable(known->first, "is both a feature and a feature list").error());
        known->second = Conformed(nullptr, column, 0);
      }
    }
  }
  Array type = Array::Struct(0);
  for (auto& [name, column] : types) type.AddField(name, std::move(column));
  return type;
}

bool Fits(const Batch& batch, const Array& type) {
  for (const Array* part : {&batch.features, &batch.feature_lists}) {
    for (size_t i = 0; i < part->names.size(); ++i) {
      const Array *column = &part->children[i], *wanted = type.Field(part->names[i]);
      while (wanted != nullptr && column->layout == Layout::kList &&
             wanted->layout == Layout::kList)
        std::tie(column, wanted) = std::pair(&column->child(), &wanted->child());
      if (wanted == nullptr) return false;
      if (column->layout != Layout::kNull && ArrowFormatOf(*column) != ArrowFormatOf(*wanted))
        return false;
    }
  }
  return true;
}

Array AsRows(const Batch& batch, const Array& type) {
  // The consumer trusts the schema, so what does not fit it must not reach them.
  if (!Fits(batch, type))
    Require(Fail(Code::kMismatch, "the files have changed since they were first read"));
  Array rows = Array::Struct(batch.features.length);
  for (size_t i = 0; i < type.names.size(); ++i) {
    const Array& wanted = type.children[i];
    const Array& part =
        wanted.child().layout == Layout::kList ? batch.feature_lists : batch.features;
    rows.AddField(type.names[i], Conformed(part.Field(type.names[i]), wanted, rows.length));
  }
  return rows;
}

struct Stream {
  static Stream& Of(ArrowArrayStream* stream) {
    return *static_cast<Stream*>(stream->private_data);
  }

  // No exception may cross a C interface.
  template <typename Action>
  int Guarded(Action action) {
    try {
      action();
      return 0;
    } catch (const std::exception& failure) {
      error = failure.what();
      return EIO;
    }
  }

  Array type;
  std::vector<ColumnTraits> traits;
  std::function<std::optional<Array>()> next;
  std::string error;
};

void Export(Stream source, ArrowArrayStream* stream) {
  for (const std::string& name : source.type.names) {
    if (name.find('\0') != std::string::npos) Require(Unexportable(name, "has a zero byte"));
  }
  *stream = {
      .get_schema =
          [](ArrowArrayStream* self, ArrowSchema* out) {
            Stream& own = Stream::Of(self);
            return own.Guarded([&] { *out = ExportArrowSchema(own.type, own.traits); });
          },
      .get_next =
          [](ArrowArrayStream* self, ArrowArray* out) {
            return Stream::Of(self).Guarded([&] {
              const std::optional<Array> rows = Stream::Of(self).next();
              *out = rows ? ExportArrowArray(*rows) : ArrowArray();
            });
          },
      .get_last_error = [](ArrowArrayStream* self) { return Stream::Of(self).error.c_str(); },
      .release =
          [](ArrowArrayStream* self) {
            delete &Stream::Of(self);
            self->release = nullptr;
          },
      .private_data = new Stream(std::move(source))};
}

ReadJob TableJob(const TableLayout& layout, const TensorOptions& tensors, BatchSize size) {
  if (!layout.tensors.empty()) {
    return {[=] {
              return std::make_unique<TensorTable>(layout.fields, std::span<const std::string>(),
                                                   layout.tensors, layout.records, tensors, size);
            },
            [](Sink& sink) {
              return std::make_shared<Array>(static_cast<TensorTable&>(sink).FinishTable());
            }};
  }
  if (!layout.fields.empty()) {
    return {[=] {
              return std::make_unique<TableBuilder>(layout.fields, std::span<const std::string>(),
                                                    size);
            },
            [](Sink& sink) {
              return std::make_shared<Array>(static_cast<TableBuilder&>(sink).FinishTable());
            }};
  }
  return {[=] { return std::make_unique<PayloadCollector>(size); },
          [](Sink& sink) {
            Array payloads = static_cast<PayloadCollector&>(sink).Finish();
            auto rows = std::make_shared<Array>(Array::Struct(payloads.length));
            rows->AddField("record", std::move(payloads));
            return rows;
          }};
}

}  // namespace

void ExportArrowStream(const Paths& paths, FileOptions options, ArrowArrayStream* stream) {
  const Array type = TypeOf(paths, options);
  const auto next = [type, batches = ReadBatches(paths, std::move(options))] {
    const FileRange<Columns>::Iterator batch = batches.begin();
    return batch == batches.end() ? std::nullopt : std::optional(AsRows(*batch, type));
  };
  Export({.type = type, .next = next}, stream);
}

TableLayout LayoutOf(const Paths& paths, const FileOptions& options, bool finds_tensors) {
  paths.RequireOneSplit();
  const FileOptions quiet = Quiet(options);
  const std::vector<DeclaredTensor> declared = DeclaredFor(paths, quiet);
  TableLayout layout;
  std::vector<std::string> taken;
  if (finds_tensors) {
    FileOptions alone = quiet;
    alone.threads = 1;
    Reading reading(
        paths, alone, {[&] {
          return std::make_unique<TensorSurvey>(TensorOptions{declared, options.limits});
        }});
    while (reading.Fill()) {
    }
    const auto& survey = static_cast<TensorSurvey&>(reading.pump().sink());
    layout = {.tensors = survey.columns(), .records = survey.records()};
    for (size_t i = 0; i < layout.tensors.size(); ++i) {
      if (const Status status = survey.Check(i); !status.ok())
        Require(status, reading.pump().path(status.error().file.value_or(0)));
      taken.insert(taken.end(), layout.tensors[i].features.begin(),
                   layout.tensors[i].features.end());
    }
  }
  const JsonValue schema = SchemaReport(paths, quiet);
  Result<RowSchema> fields = InferredColumns(schema, taken);
  if (!fields.ok())
    throw FileError(paths.parts()[fields.error().file.value_or(0)].path, fields.error());
  Require(CheckTableSize(schema, options.limits));
  layout.fields = WithUnsigned(std::move(*fields), declared);
  std::set<std::string> names;
  for (const RowField& field : layout.fields) {
    if (!names.insert(field.name).second)
      Require(Unexportable(field.name, "is both a feature and a feature list"));
  }
  return layout;
}

void ExportTableStream(const Paths& paths, FileOptions options, const TableLayout& layout,
                       ArrowArrayStream* stream) {
  // Nulls take room too, which the size of the records does not show.
  constexpr size_t kMostCells = 1 << 23;
  const size_t columns = layout.fields.size() + layout.tensors.size();
  const BatchSize size = {std::clamp<size_t>(kMostCells / (columns + 1), 1, 1 << 16), 4 << 20};
  if (layout.tensors.empty()) options.features.reset();
  ReadJob job = TableJob(layout, {DeclaredFor(paths, options), options.limits}, size);

  Pipeline empty({.features = options.features, .limits = options.limits}, job.make_sink());
  Stream source = {.type = *std::static_pointer_cast<Array>(job.take(empty.sink()))};
  for (const RowField& field : layout.fields)
    source.traits.push_back({field.type == RowType::kString});
  for (const TensorColumn& column : layout.tensors)
    source.traits.push_back(
        {column.is_text, IsArrowTensor(column, layout.records) ? column.shape : Shape()});
  // A consumer may want only the schema, so no thread starts before the first batch is asked for.
  source.next = [paths, options, job, reading = std::shared_ptr<Reading>()]() mutable {
    if (!reading) reading = std::make_shared<Reading>(paths, options, job);
    const std::optional<ReadOutput> output = reading->Next();
    return output ? std::optional(output->as<Array>()) : std::nullopt;
  };
  Export(std::move(source), stream);
}

}  // namespace tensorwire
