// Batches as dicts of columns.

#include "decoders.h"

namespace tensorwire::py {
namespace {

// Whether a record has shown its kind.
bool HasKind(const Array& column) {
  return column.layout == Layout::kList ? HasKind(column.child()) : column.layout != Layout::kNull;
}

nb::object ToColumn(const Array& column) {
  if (column.layout == Layout::kList) return ToRagged(column, ToColumn(column.child()));
  return column.layout == Layout::kNull ? nb::none() : ToNumpy(column);
}

nb::object ToColumn(const ShapedColumn& column) {
  using enum ShapedColumn::Form;
  if (column.form == kDense) return ToValue(column.values);
  if (column.form == kSparse) return ToValue(column.sparse);
  if (column.form == kRagged) return ToRagged(column.rows, ToValue(column.values));
  nb::list each;
  for (const std::optional<ShapedValue>& value : column.each)
    each.append(value ? ToValue(*value) : nb::none());
  return each;
}

}  // namespace

BatchDecoder::BatchDecoder(const Decoding& decoding, const size_t& rows)
    : decoding_(decoding), rows_(rows), shaped_(decoding.shapes, decoding.features) {
  if (decoding.specs)
    specs_.emplace(*decoding.specs, decoding.shapes.limits, BatchSize{SIZE_MAX, SIZE_MAX});
}

Parsing BatchDecoder::Prepare(ParseOptions& options) const {
  return specs_ ? specs_->Prepare(options) : Parsing::kExamples;
}

Status BatchDecoder::Add(const Record& record, Payload payload) {
  Sink& sink = specs_ ? static_cast<Sink&>(*specs_) : columns_;
  sink.Attach(parser());
  if (specs_ || !decoding_.shapes.IsNeeded()) {
    TW_TRY(sink.Add(record, payload));
  } else {
    TW_ASSIGN(std::vector<ShapedValue> values, ShapedValuesOf(parser(), decoding_.shapes));
    TW_TRY(shaped_.Prepare(values));
    TW_TRY(sink.Add(record, payload));
    is_replaced_.resize(parser().names().size());
    for (const ShapedValue& value : values) {
      for (const NameId part : value.features) is_replaced_[part] = 1;
    }
    shaped_.Add(std::move(values));
  }
  ++added_;
  return {};
}

DecodedBatch BatchDecoder::Finish() {
  added_ = 0;
  if (specs_) return {.parsed = specs_->Finish(true)};
  DecodedBatch batch = {columns_.Finish(), shaped_.Finish()};
  for (NameId name = 0; name < is_replaced_.size(); ++name) {
    if (std::exchange(is_replaced_[name], 0) != 0) batch.replaced.push_back(parser().names()[name]);
  }
  return batch;
}

nb::tuple ToObjects(DecodedBatch batch) {
  nb::list untyped;
  if (batch.parsed) {
    const size_t rows = batch.parsed->rows;
    ParsedObjects parsed = ToObjects(std::move(*batch.parsed), ParsedAs::kBatch);
    parsed.features.update(parsed.feature_lists);
    return nb::make_tuple(rows, parsed.features, parsed.lengths, untyped);
  }
  nb::dict columns;
  for (const ShapedColumn& column : batch.shaped) {
    columns[ToText(column.name)] = ToColumn(column);
    batch.replaced.push_back(column.name);
  }
  std::ranges::sort(batch.replaced);
  for (const Array* part : {&batch.columns.features, &batch.columns.feature_lists}) {
    for (size_t i = 0; i < part->names.size(); ++i) {
      const std::string& name = part->names[i];
      if (std::ranges::binary_search(batch.replaced, name)) continue;
      const nb::object key = ToText(name);
      if (part != &batch.columns.features && columns.contains(key))
        Require(Fail(Code::kMismatch, Quoted(name), " is both a feature and a feature list")
                    .WithFeature(name));
      columns[key] = ToColumn(part->children[i]);
      if (!HasKind(part->children[i])) untyped.append(key);
    }
  }
  return nb::make_tuple(batch.columns.features.length, columns, nb::dict(), untyped);
}

}  // namespace tensorwire::py
