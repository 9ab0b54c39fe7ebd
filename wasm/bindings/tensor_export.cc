// Records to the columns of a table, with or without tensors, and to matrices and arrays.

#include "sink.h"
#include "tensorwire/matrix/stacking.h"
#include "tensorwire/table/tensor_table.h"

namespace tensorwire::js {
namespace {

TensorOptions TensorOptionsFrom(const val& options) {
  return {DeclaredAt(options), LimitsFrom(options["limits"])};
}

std::unique_ptr<SinkHandle> SurveySink(const val& options) {
  TensorOptions tensors = TensorOptionsFrom(options);
  if (const val stack = options["stack"]; !stack.isUndefined())
    tensors = StackSurveyOptions(std::move(tensors), *EnumAt<MatrixFormat>(stack, "format"),
                                 NamesAt(stack, "wanted"));
  return MakeSink<TensorSurvey>(
      options, [](TensorSurvey&) { return val::undefined(); }, std::move(tensors));
}

val TensorColumns(SinkHandle& handle) {
  const auto& survey = static_cast<TensorSurvey&>(*handle.sink);
  std::vector<TensorColumn> columns = survey.columns();
  for (size_t i = 0; i < columns.size(); ++i) {
    if (const Status status = survey.Check(i); !status.ok()) return ToJs(status);
  }
  const auto describe = [&](const TensorColumn& column) {
    return Object({{"name", Text(column.name)},
                   {"features", List(column.features, Text)},
                   {"isText", val(column.is_text)},
                   {"fixedShape", IsArrowTensor(column, survey.records())
                                      ? List(column.shape, Number<int64_t>)
                                      : val::undefined()}});
  };
  return Object({{"state", ToJs(Archive::Write(columns))},
                 {"records", Number(survey.records())},
                 {"columns", List(columns, describe)}});
}

val PlanOfStack(SinkHandle& handle, const val& options) {
  return ToJs(PlanStack(static_cast<TensorSurvey&>(*handle.sink),
                        *EnumAt<MatrixFormat>(options, "format"), NamesAt(options, "wanted")),
              [](StackPlan& plan) {
                return Object({{"state", ToJs(Archive::Write(plan))},
                               {"leftOut", List(plan.left_out, Text)}});
              });
}

std::unique_ptr<SinkHandle> TableSink(const val& options) {
  const RowSchema schema = WithUnsigned(SchemaAt(options), DeclaredAt(options));
  const std::vector<std::string> doubles = NamesFrom(options["doubles"]);
  const auto take = [](auto& builder) { return Packed(std::array{builder.FinishTable()}); };
  const val tensors = options["tensors"];
  if (tensors.isUndefined())
    return MakeSink<TableBuilder>(options, take, schema, doubles, BatchSizeFrom(options));
  return MakeSink<TensorTable>(
      options, take, schema, doubles,
      Archive::Read<std::vector<TensorColumn>>(BufferFrom(tensors["state"]).bytes()),
      CountAt(tensors, "records"), TensorOptionsFrom(options), BatchSizeFrom(options));
}

val Copied(const Buffer& bytes) { return ToJs(bytes); }

std::unique_ptr<SinkHandle> StackSink(const val& options) {
  const auto plan = Archive::Read<StackPlan>(BufferFrom(options["plan"]).bytes());
  return std::make_unique<SinkHandle>(
      options, Stacker::For(plan, TensorOptionsFrom(options)).release(), [](Sink& sink) {
        return Object({{"bodies", List(static_cast<Stacker&>(sink).TakeBodies(), Copied)}});
      });
}

val FinishStack(SinkHandle& handle) {
  const auto file = [](const StackedFile& one) {
    return Object({{"name", Text(one.name)}, {"head", Copied(one.head)}});
  };
  return Object({{"files", List(static_cast<Stacker&>(*handle.sink).Files(), file)}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(tensor_export) {
  emscripten::function("surveySink", &SurveySink);
  emscripten::function("tensorColumns", &TensorColumns);
  emscripten::function("planStack", &PlanOfStack);
  emscripten::function("tableSink", &TableSink);
  emscripten::function("stackSink", &StackSink);
  emscripten::function("finishStack", &FinishStack);
}

}  // namespace tensorwire::js
