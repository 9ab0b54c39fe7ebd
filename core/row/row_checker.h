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
  // For each field, the kind of which a single value needs no closer look: any number, or a short
  // ASCII string. kNone if the field has no such kind.
  std::vector<Kind> fitting_;
  bool has_required_field_ = false;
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
