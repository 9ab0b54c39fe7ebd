// TensorFlow Ranking's ExampleListWithContext: an Example for each document, and one for the query.

#pragma once

#include "tensorwire/base/budget.h"
#include "tensorwire/example/example_parser.h"

namespace tensorwire {

class RankingListReader {
 public:
  explicit RankingListReader(const Limits& limits);

  // The list as a SequenceExample, until the next call. Its context is the query, and it has a step
  // for each document, with no kind where the document lacks that feature.
  Result<PaddedBytes> ToSequence(PaddedBytes record);
  // Whether the last list had features and nothing unknown, so that it was no chance match.
  bool was_evident() const { return has_features_ && !has_oddities_; }

 private:
  struct Steps {
    ByteBuffer bytes;
    size_t count = 0;
  };

  Status ParsePart(PaddedBytes example);
  Status AddDocument(size_t number, Budget& budget);
  static Status FillUpTo(size_t count, Steps& steps, Budget& budget);

  Limits limits_;
  ExampleParser parser_;
  std::vector<Steps> steps_;  // By name.
  std::vector<NameId> used_;
  ByteBuffer sequence_;
  bool has_features_ = false;
  bool has_oddities_ = false;
};

}  // namespace tensorwire
