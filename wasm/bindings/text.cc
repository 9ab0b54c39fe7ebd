// Records and numbers as text.

#include "sink.h"
#include "tensor.h"
#include "tensorwire/table/tensor_table.h"
#include "tensorwire/text/csv_printer.h"
#include "tensorwire/text/json_lines.h"
#include "tensorwire/text/json_rows.h"

namespace tensorwire::js {

std::vector<DeclaredTensor> DeclaredAt(const val& options) {
  return VectorFrom(options["declared"], [](const val& one) -> DeclaredTensor {
    return {TextAt(one, "name"),          *EnumAt<DType>(one, "dtype"),
            ShapeFrom(one["shape"]),      *EnumAt<DeclaredTensor::Encoding>(one, "encoding"),
            ShapeFrom(one["imageShape"]), NamesFrom(one["classes"]),
            NamesFrom(one["parts"])};
  });
}

val FactsToJs(const RowFacts& facts) {
  return List(facts, [](const auto& one) {
    return Object({{"name", Text(one.first)}, {"bits", Number(one.second)}});
  });
}

namespace {

MessageField MessageFieldFrom(const val& one) {
  return {one["number"].as<int32_t>(),
          TextAt(one, "name"),
          *EnumAt<FieldType>(one, "type"),
          FlagAt(one, "repeated"),
          static_cast<uint32_t>(CountAt(one, "target")),
          static_cast<uint32_t>(CountAt(one, "oneof"))};
}

MessageType MessageTypeFrom(const val& one) {
  return {TextAt(one, "name"), *EnumAt<MessageType::Form>(one, "form"),
          VectorFrom(one["fields"], MessageFieldFrom)};
}

std::unique_ptr<SinkHandle> JsonSink(const val& options) {
  return MakeSink<JsonLinesPrinter>(
      options, [](JsonLinesPrinter& printer) { return ToJs(printer.Finish()); },
      JsonOptions{.proto_json = FlagAt(options, "protoJson"),
                  .abbreviate = FlagAt(options, "abbreviate"),
                  .tensors = FlagAt(options, "tensors"),
                  .select = KeyFrom(options["select"]),
                  .limits = LimitsFrom(options["limits"]),
                  .declared = DeclaredAt(options),
                  .message = VectorFrom(options["types"], MessageTypeFrom),
                  .texts = NamesFrom(options["texts"])});
}

std::unique_ptr<SinkHandle> RowSurveySink(const val& options) {
  return MakeSink<RowSurvey>(options, [](RowSurvey& survey) { return FactsToJs(survey.Finish()); });
}

std::unique_ptr<SinkHandle> JsonRowsSink(const val& options) {
  const RowFacts facts = VectorFrom(options["facts"], [](const val& one) {
    return std::pair(TextAt(one, "name"), *EnumAt<uint16_t>(one, "bits"));
  });
  return MakeSink<RowPrinter>(
      options, [](RowPrinter& printer) { return ToJs(printer.Finish()); }, facts,
      NamesFrom(options["texts"]));
}

// It takes a schema that parseRowSchema has accepted.
std::unique_ptr<SinkHandle> CsvSink(const std::string& ddl, const val& options) {
  const auto take = [](CsvPrinter& printer) {
    const CsvLines lines = printer.Finish();
    return Arrays({Array::Primitive(DType::kUint8, lines.text),
                   Array::Primitive(DType::kUint8, lines.forms)});
  };
  return MakeSink<CsvPrinter>(options, take,
                              WithUnsigned(std::move(*ParseRowSchema(ddl)), DeclaredAt(options)),
                              TextAt(options, "delimiter")[0]);
}

val CsvLine(const val& texts, const std::string& delimiter) {
  RowSchema cells;
  for (std::string& text : NamesFrom(texts)) cells.emplace_back().name = std::move(text);
  CsvPrinter printer(std::move(cells), delimiter[0]);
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
  emscripten::function("rowSurveySink", &RowSurveySink);
  emscripten::function("jsonRowsSink", &JsonRowsSink);
  emscripten::function("csvSink", &CsvSink);
  emscripten::function("csvLine", &CsvLine);
  emscripten::function("floatText", &FloatText);
}

}  // namespace tensorwire::js
