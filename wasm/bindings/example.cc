// The sinks that decode Examples.

#include "sink.h"
#include "tensorwire/example/column_decoder.h"
#include "tensorwire/example/example_tape.h"
#include "tensorwire/json/json_lines.h"

namespace tensorwire::js {
namespace {

struct Checker : RecordSink {
  explicit Checker(const ParseOptions& options) : parser(options) {}
  Status Add(const Record& record) override { return parser.Parse(record.payload); }

  ExampleParser parser;
};

std::unique_ptr<Sink> CheckSink(const val& options) {
  return MakeSink<Checker>([](Checker&) { return val::undefined(); }, ParseOptionsFrom(options));
}

std::unique_ptr<Sink> TapeSink(const val& options) {
  const auto take = [](TapeDecoder& decoder) {
    const Tape tape = decoder.Finish();
    return Arrays({tape.words, tape.new_names, tape.strings, tape.floats, tape.int64s});
  };
  return MakeSink<TapeDecoder>(take, ParseOptionsFrom(options), FlagAt(options, "keepLists"),
                               BatchSizeFrom(options));
}

std::unique_ptr<Sink> ColumnSink(const val& options) {
  const auto take = [](ColumnDecoder& decoder) { return BatchToJs(decoder.Finish()); };
  return MakeSink<ColumnDecoder>(take, ParseOptionsFrom(options), BatchSizeFrom(options));
}

std::unique_ptr<Sink> JsonSink(const val& options) {
  return MakeSink<JsonLinesPrinter>(
      [](JsonLinesPrinter& printer) { return ToJs(printer.Finish()); },
      JsonOptions{.proto_json = FlagAt(options, "protoJson"),
                  .abbreviate = FlagAt(options, "abbreviate"),
                  .tensors = FlagAt(options, "tensors"),
                  .select = KeyFrom(options["select"]),
                  .payload = EnumAt<Payload>(options, "payload"),
                  .parse = ParseOptionsFrom(options)});
}

}  // namespace

ParseOptions ParseOptionsFrom(const val& options) {
  ParseOptions result = {.limits = LimitsFrom(options["limits"])};
  if (const auto payload = EnumAt<Payload>(options, "payload")) {
    result.message = payload == Payload::kExample ? Message::kExample : Message::kSequenceExample;
  }
  if (const val names = options["features"]; !names.isUndefined()) {
    result.features = NamesFrom(names);
  }
  return result;
}

EMSCRIPTEN_BINDINGS(example) {
  emscripten::function("checkSink", &CheckSink);
  emscripten::function("tapeSink", &TapeSink);
  emscripten::function("columnSink", &ColumnSink);
  emscripten::function("jsonSink", &JsonSink);
}

}  // namespace tensorwire::js
