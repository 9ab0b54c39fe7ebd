// Decodes Examples and SequenceExamples into batches of columns.
//
// A feature is a list column: null where the feature is absent or has no kind, and empty where its
// list is. A feature list is a list of those, null where it is absent. Values have the null layout
// until a record shows their kind, and the kind then holds for the decoder's life.

#pragma once

#include "tensorwire/base/record_sink.h"
#include "tensorwire/example/example_parser.h"
#include "tensorwire/example/feature_column.h"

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
  struct ListColumn {
    ListBuilder rows;
    FeatureColumn steps;
    size_t step_count = 0;
  };

  // What is known of the names of features, or of those of feature lists.
  struct Names {
    struct State {
      Kind kind = Kind::kNone;
      bool in_batch = false;
    };

    void Enter(NameId name);

    std::vector<State> states;
    std::vector<NameId> in_batch;
  };

  Status CheckKind(Names& names, const FeatureView& feature);
  Status LearnKinds(const ExampleView& view);
  void MakeRoom();
  void AddLists(const ExampleView& view, size_t row);
  Array FinishStruct(Names& names);

  ExampleParser parser_;
  BatchSize size_;
  Names features_;
  Names lists_;
  std::vector<FeatureColumn> columns_;  // These two are by NameId.
  std::vector<ListColumn> list_columns_;
  size_t rows_ = 0;
  size_t room_ = 0;  // The rows that each column in the batch has room for.
  uint64_t value_bytes_ = 0;
};

}  // namespace tensorwire
