#include "tensorwire/file/arrow.h"

#include <cerrno>
#include <map>

#include "tensorwire/file/read.h"
#include "tensorwire/table/arrow_export.h"
#include "tensorwire/table/table_builder.h"

namespace tensorwire {
namespace {

Status Unexportable(const std::string& name, std::string_view why) {
  return Fail(Code::kMismatch, Quoted(name), " cannot be a column of Arrow: it ", why);
}

// A struct with no rows. A batch keeps the kinds of those before it, so the last column of a name
// has its type.
Array TypeOf(const Paths& paths, FileOptions options) {
  if (options.on_damage) options.on_damage = [](const std::string&, const Damage&) {};
  options.on_warning = [](const std::string&) {};
  std::map<std::string, Array> types;
  for (const Batch& batch : ReadBatches(paths, std::move(options))) {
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
  for (auto& [name, column] : types) {
    if (name.find('\0') != std::string::npos)
      throw FileError("", Unexportable(name, "has a zero byte").error());
    type.AddField(name, std::move(column));
  }
  return type;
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

  ArrowArray Next() {
    const FileRange<Columns>::Iterator batch = batches.begin();
    if (batch == batches.end()) return {};
    // The consumer trusts the schema, so what does not fit it must not reach them.
    if (!Fits(*batch))
      throw FileError(
          "", Fail(Code::kMismatch, "the files have changed since they were first read").error());
    Array rows = Array::Struct(batch->size());
    for (size_t i = 0; i < type.names.size(); ++i) {
      const Array& wanted = type.children[i];
      const Array& part =
          wanted.child().layout == Layout::kList ? batch->feature_lists : batch->features;
      rows.AddField(type.names[i], Conformed(part.Field(type.names[i]), wanted, rows.length));
    }
    return ExportArrowArray(rows);
  }

  bool Fits(const Batch& batch) const {
    for (const Array* part : {&batch.features, &batch.feature_lists}) {
      for (size_t i = 0; i < part->names.size(); ++i) {
        const Array *column = &part->children[i], *wanted = type.Field(part->names[i]);
        while (wanted != nullptr && column->layout == Layout::kList &&
               wanted->layout == Layout::kList)
          std::tie(column, wanted) = std::pair(&column->child(), &wanted->child());
        if (wanted == nullptr) return false;
        if (column->layout != Layout::kNull &&
            std::string_view(ArrowFormatOf(*column)) != ArrowFormatOf(*wanted))
          return false;
      }
    }
    return true;
  }

  Array type;
  FileRange<Columns> batches;
  std::string error;
};

}  // namespace

void ExportArrowStream(const Paths& paths, FileOptions options, ArrowArrayStream* stream) {
  Array type = TypeOf(paths, options);
  *stream = {
      .get_schema =
          [](ArrowArrayStream* self, ArrowSchema* out) {
            return Stream::Of(self).Guarded(
                [&] { *out = ExportArrowSchema(Stream::Of(self).type, ""); });
          },
      .get_next =
          [](ArrowArrayStream* self, ArrowArray* out) {
            return Stream::Of(self).Guarded([&] { *out = Stream::Of(self).Next(); });
          },
      .get_last_error = [](ArrowArrayStream* self) { return Stream::Of(self).error.c_str(); },
      .release =
          [](ArrowArrayStream* self) {
            delete &Stream::Of(self);
            self->release = nullptr;
          },
      .private_data = new Stream{std::move(type), ReadBatches(paths, std::move(options))}};
}

}  // namespace tensorwire
