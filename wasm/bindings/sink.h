// A pipeline whose sink's output JavaScript can take.

#pragma once

#include <memory>

#include "boundary.h"
#include "tensorwire/columns/column_builder.h"
#include "tensorwire/detect/declared_tensor.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/query/editor.h"
#include "tensorwire/row/row_schema.h"
#include "tensorwire/structured/key.h"
#include "tensorwire/table/row_facts.h"

namespace tensorwire::js {

struct SinkHandle {
  using Take = val (*)(Sink& sink);

  // From what `pipelineOptions` in wasm/src/read/pipeline/options.ts makes.
  SinkHandle(const val& options, Sink* sink, Take take);

  Pipeline pipeline;
  Sink* sink;  // The pipeline owns it.
  Take take;
};

// A pipeline that ends in `new S(arguments...)`, whose output is `TakeFrom()(sink)`.
template <typename S, typename TakeFrom, typename... Arguments>
std::unique_ptr<SinkHandle> MakeSink(const val& options, TakeFrom /*take*/,
                                     Arguments&&... arguments) {
  return std::make_unique<SinkHandle>(options, new S(std::forward<Arguments>(arguments)...),
                                      [](Sink& sink) { return TakeFrom()(static_cast<S&>(sink)); });
}

val TakeBatch(ColumnBuilder& builder);
std::vector<KeyPart> KeyFrom(const val& key);
val FactsToJs(const RowFacts& facts);
Edits EditsFrom(const val& edits);
std::vector<DeclaredTensor> DeclaredAt(const val& options);
// No fields for empty DDL. Any other is one that parseRowSchema has accepted.
RowSchema SchemaAt(const val& options);
// The expression has passed NamesInExpression.
std::optional<Expression> WhereFrom(const val& options);
BatchSize BatchSizeFrom(const val& options);

}  // namespace tensorwire::js
