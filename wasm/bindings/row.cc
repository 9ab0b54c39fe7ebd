// Typed rows. A schema crosses as DDL.

#include "sink.h"
#include "tensorwire/row/row_checker.h"
#include "tensorwire/row/row_encoder.h"
#include "tensorwire/table/inferred_columns.h"

namespace tensorwire::js {
namespace {

val FieldsToJs(Result<RowSchema> fields) {
  return ToJs(std::move(fields), [](const RowSchema& schema) {
    return List(schema, [](const RowField& field) {
      return Object({{"name", Text(field.name)},
                     {"type", Number(field.type)},
                     {"depth", Number(field.depth)},
                     {"kind", Text(KindName(field.kind()))},
                     {"nullable", val(field.nullable)}});
    });
  });
}

val ParseSchema(const std::string& ddl) { return FieldsToJs(ParseRowSchema(ddl)); }

// These two take the JSON of a report of `schema`.
val InferColumns(const std::string& report) {
  return FieldsToJs(InferredColumns(*JsonValue::Parse(report)));
}
val CheckSize(const std::string& report, const val& limits) {
  return ToJs(CheckTableSize(*JsonValue::Parse(report), LimitsFrom(limits)));
}

// These two take a schema that ParseSchema has accepted.
val Encode(const val& rows, const std::string& ddl, int message, const val& limits) {
  return ToJs(EncodeRows(ArrayFrom(rows), *ParseRowSchema(ddl), static_cast<Message>(message),
                         LimitsFrom(limits)),
              [](const Array& records) { return ToJs(records); });
}

std::unique_ptr<SinkHandle> RowSink(const std::string& ddl, const val& options) {
  return MakeSink<RowColumnBuilder>(
      options, [](ColumnBuilder& builder) { return TakeBatch(builder); }, *ParseRowSchema(ddl),
      BatchSizeFrom(options));
}

}  // namespace

RowSchema SchemaAt(const val& options) {
  const std::string ddl = TextAt(options, "ddl");
  return ddl.empty() ? RowSchema() : std::move(*ParseRowSchema(ddl));
}

EMSCRIPTEN_BINDINGS(row) {
  emscripten::function("parseRowSchema", &ParseSchema);
  emscripten::function("inferredColumns", &InferColumns);
  emscripten::function("checkTableSize", &CheckSize);
  emscripten::function("encodeRows", &Encode);
  emscripten::function("rowSink", &RowSink);
}

}  // namespace tensorwire::js
