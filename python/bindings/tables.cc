#include "tables.h"

namespace tensorwire::py {
namespace {

// `write(file, frames)` takes the records.
ImportOptions WritingTo(const nb::dict& given, nb::handle write) {
  ImportOptions options = ImportOptionsFrom(given);
  options.on_records = [write](size_t file, const Array& frames) {
    const nb::gil_scoped_acquire gil;
    write(file, ToBytes(frames.values.bytes()));
  };
  return options;
}

void FromFiles(const Paths& paths, const nb::dict& given, nb::handle write) {
  const ImportOptions options = WritingTo(given, write);
  WithoutGil([&] { ImportFiles(paths, options); });
}

// For each file, the names of its arrays and the paths that they were unpacked to.
void FromNpz(const Paths& paths, const nb::list& unpacked, const nb::dict& given,
             nb::handle write) {
  std::vector<NpzFile> files;
  for (const nb::handle arrays : unpacked) {
    NpzFile& file = files.emplace_back(NpzFile{paths.parts().at(files.size()).path});
    for (const nb::handle one : arrays)
      file.arrays.emplace_back(TextFrom(one[0]), FilePart{TextFrom(one[1])});
  }
  const ImportOptions options = WritingTo(given, write);
  WithoutGil([&] { ImportNpz(files, options); });
}

// For each file, a function that opens it, and its rows.
void FromArrow(const Paths& paths, const nb::list& tables, const nb::dict& given,
               nb::handle write) {
  std::vector<ArrowSource> sources;
  for (const nb::handle table : tables) {
    const size_t file = sources.size();
    sources.push_back(
        ArrowSourceFrom(paths.parts().at(file).path, table[0], nb::cast<uint64_t>(table[1])));
    sources.back().folder_values = paths.folder_values().at(file);
  }
  const ImportOptions options = WritingTo(given, write);
  WithoutGil([&] { ImportArrow(sources, options); });
}

Transcoder TranscoderFrom(const Shared& make) {
  const nb::gil_scoped_acquire gil;
  return [decode = Shared(make.get()())](Bytes bytes, bool is_last) {
    const nb::gil_scoped_acquire again;
    return TextFrom(decode.get()(ToBytes(bytes), is_last));
  };
}

}  // namespace

ImportOptions ImportOptionsFrom(const nb::dict& given) {
  const auto flag = [&](const char* name) { return OptionAt<bool>(given, name); };
  const auto header_line = OptionAt<uint64_t>(given, "header_line");
  ImportOptions options = {
      .features = OptionAt<std::vector<std::string>>(given, "features"),
      .fills_nulls = flag("fill_null").value_or(false),
      .limits = LimitsFrom(given),
      .csv = {OptionAt<std::string>(given, "delimiter"), flag("quoting").value_or(true),
              header_line.has_value(), OptionAt<std::vector<std::string>>(given, "columns")},
      .is_quoting_given = flag("quoting").has_value(),
      .has_decimal_comma = flag("decimal_comma").value_or(false),
      .header_line = header_line.value_or(1),
      .sparse_as_features = OptionAt<std::string>(given, "sparse_as") == "features",
      .width = OptionAt<int64_t>(given, "width"),
      .on_warning = ListenerAt(given, "on_warning"),
      .poll = SignalPoll()};
  if (const auto ddl = OptionAt<std::string>(given, "schema"))
    options.schema = Checked(ParseRowSchema(*ddl));
  for (const auto [name, kind] : OptionAt<nb::dict>(given, "kinds").value_or(nb::dict()))
    options.casts.emplace_back(TextFrom(name), KindFrom(kind));
  if (const auto make = OptionAt<nb::object>(given, "make_decoder"))
    options.make_transcoder = [make = Shared(*make)] { return TranscoderFrom(make); };
  return options;
}

ArrowSource ArrowSourceFrom(std::string name, nb::handle open, std::optional<uint64_t> rows) {
  const auto take_stream = [open = Shared(open)](ArrowArrayStream* stream) {
    const nb::gil_scoped_acquire gil;
    const nb::object capsule = open.get()().attr("__arrow_c_stream__")();
    auto* const given =
        static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
    if (given == nullptr) throw nb::python_error();
    if (given->release == nullptr) Require(InvalidArgument("the Arrow stream has been used up"));
    *stream = *given;
    given->release = nullptr;
  };
  return {std::move(name), {}, take_stream, rows};
}

void BindImport(nb::module_& module) {
  module.def("import_files", &FromFiles);
  module.def("import_npz", &FromNpz);
  module.def("import_arrow", &FromArrow);
}

}  // namespace tensorwire::py
