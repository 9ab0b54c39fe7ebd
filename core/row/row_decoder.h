// Examples and SequenceExamples to typed rows. Every value is checked to fit its field's type, and
// comes out in a ColumnDecoder's column, as it is stored.

#pragma once

#include "tensorwire/example/column_decoder.h"
#include "tensorwire/row/row_schema.h"

namespace tensorwire {

class RowDecoder : public RecordSink {
 public:
  explicit RowDecoder(RowSchema schema, const Limits& limits = {}, BatchSize size = {});

  // A feature that is absent or has no kind is null. Features outside the schema are passed over.
  Status Add(const Record& record) override;
  bool Full() const override { return columns_.Full(); }
  Batch Finish() { return columns_.Finish(); }

 private:
  Status Check(const RowField& field, const FeatureView& feature, bool is_step);

  RowSchema schema_;  // A field's position is its NameId.
  ColumnDecoder columns_;
  std::vector<uint8_t> present_;
  ByteBuffer scratch_;
};

}  // namespace tensorwire
