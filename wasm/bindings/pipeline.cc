// What every pipeline has, whatever its sink; and expressions.

#include "sink.h"
#include "tensorwire/dataset/class_names.h"
#include "tensorwire/pipeline/edit_stage.h"

namespace tensorwire::js {
namespace {

Result<Expression> ExpressionFrom(const val& options) {
  return ParseExpression(TextAt(options, "where"), LimitsFrom(options["limits"]));
}

PipelineOptions PipelineOptionsFrom(const val& options) {
  return {.payload = EnumAt<Payload>(options, "payload"),
          .features = NamesAt(options, "features"),
          .where = WhereFrom(options),
          .limits = LimitsFrom(options["limits"]),
          .ranking_lists = FlagAt(options, "rankingLists")};
}

// Gives the sink a stage before it, if there are edits to make.
std::unique_ptr<Sink> WithEdits(const val& options, Sink* sink) {
  std::unique_ptr<Sink> last(sink);
  if (options["sourceEdits"].isUndefined()) return last;
  ParseOptions parse = {.features = NamesAt(options, "features"),
                        .limits = LimitsFrom(options["limits"])};
  return std::make_unique<EditStage>(EditsFrom(options["sourceEdits"]), std::move(parse),
                                     std::move(last));
}

val NamesIn(const Expression& expression) {
  val names = val::array();
  for (NameId name = 0; name < expression.names.size(); ++name)
    names.set(name, Object({{"name", Text(expression.names[name])},
                            {"mayBeAbsent", val(AllowsAbsence(expression.root, name))}}));
  return names;
}

val NamesInExpression(const val& options) { return ToJs(ExpressionFrom(options), NamesIn); }

val NamesInAssignment(const val& options) {
  return ToJs(ParseAssignment(TextAt(options, "text"), LimitsFrom(options["limits"])),
              [](const Assignment& one) {
                return Object({{"name", Text(one.name)}, {"reads", NamesIn(one.value)}});
              });
}

val ClassNumbers(const val& options) {
  return ToJs(WithClassNumbers(TextAt(options, "where"), DeclaredAt(options),
                               LimitsFrom(options["limits"])),
              Text);
}

val CheckKinds(const val& options, const val& kinds) {
  const Buffer seen = BufferFrom(kinds);
  return ToJs(CheckKindsSeen(*ExpressionFrom(options), {seen.data(), seen.data() + seen.size()}));
}

val Take(SinkHandle& handle) { return handle.take(*handle.sink); }

// Gives a sink records that are already in memory. A failure has the record's position.
val AddRecords(SinkHandle& handle, const val& list) {
  const Array records = StringsFrom(list);
  for (size_t i = 0; i < records.length; ++i) {
    Status status = handle.pipeline.Add({records.BytesAt(i), {i}});
    if (!status.ok()) return ToJs(std::move(status).WithRecord(i));
  }
  return val::undefined();
}

val NamesSeen(SinkHandle& handle) {
  const ExampleParser& parser = handle.pipeline.parser();
  val names = val::array();
  for (NameId name = 0; name < parser.names().size(); ++name) {
    if (parser.HasSeen(name)) names.call<void>("push", Text(parser.names()[name]));
  }
  return names;
}

int MessageOf(SinkHandle& handle) { return static_cast<int>(handle.pipeline.message()); }

val KindsSeenBy(SinkHandle& handle) {
  const std::optional<Filter>& filter = handle.pipeline.filter();
  return ToJs(Buffer::CopyOf(filter ? Bytes(filter->kinds_seen()) : Bytes()));
}

}  // namespace

SinkHandle::SinkHandle(const val& options, Sink* sink, Take take)
    : pipeline(PipelineOptionsFrom(options), WithEdits(options, sink)), sink(sink), take(take) {}

std::optional<Expression> WhereFrom(const val& options) {
  if (options["where"].isUndefined()) return std::nullopt;
  return std::move(*ExpressionFrom(options));
}

BatchSize BatchSizeFrom(const val& options) {
  return {static_cast<size_t>(CountAt(options, "rows")),
          static_cast<size_t>(CountAt(options, "bytes"))};
}

EMSCRIPTEN_BINDINGS(pipeline) {
  emscripten::class_<SinkHandle>("Sink")
      .function("take", &Take)
      .function("addRecords", &AddRecords)
      .function("message", &MessageOf)
      .function("namesSeen", &NamesSeen)
      .function("kindsSeen", &KindsSeenBy);
  emscripten::function("namesInExpression", &NamesInExpression);
  emscripten::function("namesInAssignment", &NamesInAssignment);
  emscripten::function("withClassNumbers", &ClassNumbers);
  emscripten::function("checkKindsSeen", &CheckKinds);
}

}  // namespace tensorwire::js
