// Records and numbers as text.

#include "sink.h"
#include "tensorwire/text/csv_printer.h"
#include "tensorwire/text/json_lines.h"

namespace tensorwire::js {
namespace {

std::unique_ptr<SinkHandle> JsonSink(const val& options) {
  return MakeSink<JsonLinesPrinter>(
      options, [](JsonLinesPrinter& printer) { return ToJs(printer.Finish()); },
      JsonOptions{.proto_json = FlagAt(options, "protoJson"),
                  .abbreviate = FlagAt(options, "abbreviate"),
                  .tensors = FlagAt(options, "tensors"),
                  .select = KeyFrom(options["select"]),
                  .limits = LimitsFrom(options["limits"])});
}

// These two take a schema that parseRowSchema has accepted.
std::unique_ptr<SinkHandle> CsvSink(const std::string& ddl, const val& options) {
  const auto take = [](CsvPrinter& printer) {
    const CsvLines lines = printer.Finish();
    return Arrays({Array::Primitive(DType::kUint8, lines.text),
                   Array::Primitive(DType::kUint8, lines.forms)});
  };
  return MakeSink<CsvPrinter>(options, take, std::move(*ParseRowSchema(ddl)),
                              TextAt(options, "delimiter")[0]);
}

val CsvHeader(const std::string& ddl, const std::string& delimiter) {
  CsvPrinter printer(std::move(*ParseRowSchema(ddl)), delimiter[0]);
  printer.AddHeader();
  return ToJs(printer.Finish().text);
}

val FloatText(double value) {
  ByteBuffer text;
  AppendFloat(static_cast<float>(value), text, Style::kJavaScript);
  return Text(AsText(text.bytes()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(text) {
  emscripten::function("jsonSink", &JsonSink);
  emscripten::function("csvSink", &CsvSink);
  emscripten::function("csvHeader", &CsvHeader);
  emscripten::function("floatText", &FloatText);
}

}  // namespace tensorwire::js
