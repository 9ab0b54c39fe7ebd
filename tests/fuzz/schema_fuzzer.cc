// Schema text: the first piece is Spark's DDL, and the others are decoded as rows of it.

#include "fuzz.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/row/row_checker.h"

namespace tensorwire::fuzz {

void Fuzz(std::string_view input) {
  const std::vector<Buffer> pieces = Pieces(input);
  const Result<RowSchema> schema = ParseRowSchema(AsText(pieces[0].bytes()));
  if (!schema.ok()) return;
  PipelineTo<RowColumnBuilder> decoder({.limits = kLimits}, *schema);
  const size_t rows = Feed(decoder, std::span(pieces).subspan(1));
  const Batch batch = decoder->Finish();
  REQUIRE(batch.features.length == rows);
  for (const RowField& field : *schema) {
    REQUIRE(field.depth <= 2);
    REQUIRE(batch.features.Field(field.name) != nullptr ||
            batch.feature_lists.Field(field.name) != nullptr);
  }
}

}  // namespace tensorwire::fuzz
