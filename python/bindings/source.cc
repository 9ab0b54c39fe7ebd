// The files of a data set, and what one pass over them gives: reports, and streams of Arrow.

#include "storage.h"
#include "tensorwire/base/nearest.h"
#include "tensorwire/dataset/file_names.h"
#include "tensorwire/file/arrow.h"
#include "tensorwire/file/file_pump.h"
#include "tensorwire/file/name_check.h"
#include "tensorwire/file/reports.h"

namespace tensorwire::py {
namespace {

Paths Find(nb::handle names, nb::handle files, std::optional<int> format) {
  const std::vector<std::string> all = TextsFrom(names);
  const std::shared_ptr<Storage> storage = StorageFrom(files);
  return WithoutGil([&] {
    return Paths(all, storage, format ? std::optional(static_cast<Format>(*format)) : std::nullopt);
  });
}

// Each is a line of `tensorwire split`.
Paths OfSplits(const nb::list& splits, nb::handle files) {
  const std::shared_ptr<Storage> storage = StorageFrom(files);
  std::vector<FilePart> parts;
  for (const nb::handle one : splits) {
    const auto split = nb::cast<nb::dict>(one);
    const auto count = [&](const char* name) { return OptionAt<uint64_t>(split, name); };
    parts.push_back({.path = TextFrom(split["file"]),
                     .start = {count("record").value_or(0), count("begin").value_or(0)},
                     .end = count("end").value_or(UINT64_MAX),
                     .records = count("records"),
                     .storage = storage});
  }
  return {std::move(parts), Paths({}, storage)};
}

nb::list Splits(const Paths& paths, uint64_t bytes, const nb::dict& given) {
  const FileOptions options = FileOptionsFrom(given);
  paths.RequireOneSplit();
  for (const Warning& warning : paths.warnings()) WarningListener(options)(warning);
  nb::list splits;
  for (const FilePart& whole : paths.parts()) {
    // A walk would download all of a remote file.
    const uint64_t size = whole.storage->IsLocal() ? bytes : UINT64_MAX;
    for (const FilePart& part : WithoutGil([&] { return SplitPart(whole, size, options.poll); })) {
      nb::dict split;
      split["file"] = ToText(part.path);
      split["begin"] = part.start.offset;
      split["end"] = part.end == UINT64_MAX ? std::nullopt : std::optional(part.end);
      split["record"] = part.start.record;
      split["records"] = part.records;
      splits.append(split);
    }
  }
  return splits;
}

// The result keeps `files` alive, and so does each read of it.
Paths WithCopies(const Paths& paths, nb::handle copies, nb::handle files) {
  const std::shared_ptr<Storage> storage = StorageFrom(files);
  std::vector<FilePart> parts;
  for (const std::string& copy : TextsFrom(copies))
    parts.push_back(
        {.path = paths.parts().at(parts.size()).path, .storage = storage, .copy = copy});
  return {std::move(parts), paths};
}

nb::object ToJson(const JsonValue& report) {
  return nb::module_::import_("json").attr("loads")(ToText(report.ToText()));
}

nb::object Schema(const Paths& paths, const nb::dict& given) {
  const FileOptions options = FileOptionsFrom(given);
  return ToJson(WithoutGil([&] { return SchemaReport(paths, options); }));
}

nb::object Statistics(const Paths& paths, const nb::dict& given, std::optional<std::string> by,
                      size_t top) {
  const FileOptions options = FileOptionsFrom(given);
  return ToJson(WithoutGil([&] { return StatisticsReport(paths, options, {std::move(by), top}); }));
}

nb::object Findings(const Paths& paths, const nb::dict& given, const nb::dict& wanted) {
  const FileOptions options = FileOptionsFrom(given);
  Checks checks = {.require = TextsFrom(wanted["require"]),
                   .against = OptionAt<Paths>(wanted, "against"),
                   .ignore = TextsFrom(wanted["ignore"]),
                   .max_drift = nb::cast<double>(wanted["max_drift"]),
                   .unique = nb::cast<bool>(wanted["unique"]),
                   .unique_by = TextsFrom(wanted["unique_by"])};
  if (const auto text = OptionAt<std::string>(wanted, "against_statistics"))
    checks.against_statistics = Checked(JsonValue::Parse(*text));
  if (const auto own = OptionAt<nb::dict>(wanted, "against_options"))
    checks.against_options = FileOptionsFrom(*own);
  return ToJson(WithoutGil([&] { return CheckReport(paths, options, checks); }));
}

nb::capsule ArrowStream(const Paths& paths, const nb::dict& given, const TableLayout& layout) {
  FileOptions options = FileOptionsFrom(given);
  // The consumer learns only that the stream has failed, so Python is interrupted once more.
  options.poll = [poll = std::move(options.poll)] {
    try {
      poll();
    } catch (const nb::python_error&) {
      PyErr_SetInterrupt();
      throw;
    }
  };
  auto stream = std::make_unique<ArrowArrayStream>();
  WithoutGil([&] { ExportTableStream(paths, options, layout, stream.get()); });
  return nb::capsule(stream.release(), "arrow_array_stream", [](void* pointer) noexcept {
    const std::unique_ptr<ArrowArrayStream> own(static_cast<ArrowArrayStream*>(pointer));
    if (own->release != nullptr) own->release(own.get());
  });
}

nb::list FieldsOf(const TableLayout& layout) {
  nb::list fields;
  for (const RowField& field : layout.fields)
    fields.append(nb::make_tuple(field.name, static_cast<int>(field.type), field.depth));
  return fields;
}

}  // namespace

void BindSource(nb::module_& module) {
  nb::class_<TableLayout>(module, "Layout")
      .def_static("of_fields",
                  [](const std::string& ddl) {
                    return TableLayout{ddl.empty() ? RowSchema() : Checked(ParseRowSchema(ddl))};
                  })
      .def_prop_ro("has_tensors", [](const TableLayout& layout) { return !layout.tensors.empty(); })
      .def_prop_ro("fields", &FieldsOf);

  nb::class_<Paths>(module, "Source")
      .def_static("find", &Find, nb::arg(), nb::arg(), nb::arg().none())
      .def_static("of_splits", &OfSplits)
      .def_prop_ro("format", [](const Paths& paths) { return static_cast<int>(paths.format()); })
      .def_prop_ro("files", [](const Paths& paths) { return ToTexts(paths.files()); })
      .def("with_copies", &WithCopies)
      .def("require_one_split", &Paths::RequireOneSplit)
      .def("declares", [](const Paths& paths) { return !DeclaredFor(paths, {}).empty(); })
      .def("check_names",
           [](const Paths& paths, const nb::dict& given) {
             const FileOptions options = FileOptionsFrom(given);
             WithoutGil([&] { CheckNamesAhead(paths, options); });
           })
      .def("splits", &Splits)
      .def("schema", &Schema)
      .def("stats", &Statistics, nb::arg(), nb::arg().none(), nb::arg())
      .def("check", &Findings)
      .def("layout",
           [](const Paths& paths, const nb::dict& given, bool finds_tensors) {
             const FileOptions options = FileOptionsFrom(given);
             return WithoutGil([&] { return LayoutOf(paths, options, finds_tensors); });
           })
      .def("arrow_stream", &ArrowStream);

  module.def("is_hidden", [](nb::handle name) { return IsHidden(TextFrom(name)); });
  module.def("nearest_name", [](const std::string& name, const std::vector<std::string>& names) {
    return NearestName(name, names);
  });
  module.def("names_in_expression", [](const std::string& text, const nb::dict& options) {
    const NameTable names = ExpressionOf(text, LimitsFrom(options)).names;
    nb::list all;
    for (NameId name = 0; name < names.size(); ++name) all.append(names[name]);
    return all;
  });
}

}  // namespace tensorwire::py
