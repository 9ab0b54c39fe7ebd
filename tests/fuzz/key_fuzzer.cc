// Keys: the first piece is a key's text, and it is applied to the others as a batch and one by one.

#include "fuzz.h"
#include "tensorwire/columns/column_builder.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/structured/get_item.h"
#include "tensorwire/text/json_lines.h"

namespace tensorwire::fuzz {
namespace {

void RequireSound(const Array& array) {
  if (array.layout == Layout::kList || array.layout == Layout::kFixedList)
    REQUIRE(array.Begin(array.length) <= array.child().length);
  for (const Array& child : array.children) {
    REQUIRE(array.layout != Layout::kStruct || child.length == array.length);
    RequireSound(child);
  }
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::vector<Buffer> pieces = Pieces(input);
  const Result<std::vector<KeyPart>> key = ParseKey(AsText(pieces[0].bytes()));
  if (!key.ok()) return;
  const auto records = std::span(pieces).subspan(1);

  PipelineTo<ColumnBuilder> decoder;
  const size_t rows = Feed(decoder, records);
  const Batch batch = decoder->Finish();
  for (const Array& columns : {batch.features, batch.feature_lists}) {
    const Result<Array> item = GetItem(Array::FixedList(1, rows, columns), *key);
    if (item.ok()) RequireSound(*item);
  }
  PipelineTo<JsonLinesPrinter> printer({}, JsonOptions{.select = *key});
  Feed(printer, records);
  REQUIRE(IsUtf8(printer->Finish().bytes()));
}

}  // namespace tensorwire::fuzz
