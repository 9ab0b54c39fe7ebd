// Decodes Examples and SequenceExamples into batches of columns.
//
// A feature is a list column: null where the feature is absent or has no kind, and empty where its
// list is. A feature list is a list of those, null where it is absent. Values have the null layout
// until a record shows their kind, and the kind then holds for the decoder's life.

#pragma once

#include "tensorwire/base/record_sink.h"
#include "tensorwire/example/example_parser.h"

namespace tensorwire {

// Two structs of the same length, with their fields in the byte order of their names. They hold
// what occurs in the batch. A selected name that does not is there too, with nulls.
struct Batch {
  Array features;
  Array feature_lists;
};

class ColumnDecoder : public RecordSink {
 public:
  explicit ColumnDecoder(const ParseOptions& options = {}, BatchSize size = {})
      : parser_(options), size_(size) {}

  Status Add(const Record& record) override;
  bool Full() const override;
  size_t rows() const { return rows_; }
  Batch Finish();

  // Add in two steps, for callers that check a record in between.
  ExampleParser& parser() { return parser_; }
  const ExampleParser& parser() const { return parser_; }
  Status AddParsed();

 private:
  struct Column {
    void AddStep(const FeatureView& feature);
    Array Finish();

    Kind kind = Kind::kNone;
    bool in_batch = false;
    ListBuilder lists;  // For a feature list, its steps.
    ValuesBuilder values;
    ListBuilder rows;  // Only for a feature list.
  };

  struct Columns {
    void Enter(NameId name);

    std::vector<Column> by_name;
    std::vector<NameId> in_batch;
  };

  Status CheckKind(Columns& columns, const FeatureView& feature);
  Status LearnKinds(const ExampleView& view);
  Array FinishStruct(Columns& columns);

  ExampleParser parser_;
  BatchSize size_;
  Columns features_;
  Columns lists_;
  size_t rows_ = 0;
  uint64_t value_bytes_ = 0;
};

}  // namespace tensorwire
