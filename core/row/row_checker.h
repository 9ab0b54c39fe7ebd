// Checks that records fit a row schema, for every sink that makes typed rows of them.

#pragma once

#include "tensorwire/columns/column_builder.h"
#include "tensorwire/row/row_schema.h"

namespace tensorwire {

class RowChecker {
 public:
  explicit RowChecker(RowSchema schema);

  const RowSchema& schema() const { return schema_; }
  // Selects the fields, so that a field's position is its NameId.
  void Select(ParseOptions& options) const;
  ParseOptions Selecting(const Limits& limits) const;
  // A feature that is absent or has no kind is null. Every value must fit its field's type.
  Status Check(const ExampleView& view);

 private:
  Status Check(const RowField& field, const FeatureView& feature, bool is_step);
  Status CheckPresence(const ExampleView& view);

  RowSchema schema_;
  // For each field, a kind of which any single value fits it, or any short ASCII if that is bytes.
  std::vector<Kind> fitting_;
  bool needs_some_ = false;  // Some field is not nullable.
  std::vector<uint8_t> present_;
  ByteBuffer scratch_;
};

// Columns of the schema's fields, as they are stored, from records that fit it.
class RowColumnBuilder : public ColumnBuilder {
 public:
  explicit RowColumnBuilder(RowSchema schema, BatchSize size = {})
      : ColumnBuilder(size), checker_(std::move(schema)) {}

  Parsing Prepare(ParseOptions& options) const override {
    checker_.Select(options);
    return Parsing::kExamples;
  }
  Status Add(const Record& /*record*/, Payload /*payload*/) override {
    TW_TRY(checker_.Check(parser().view()));
    return AddParsed();
  }

 private:
  RowChecker checker_;
};

}  // namespace tensorwire
