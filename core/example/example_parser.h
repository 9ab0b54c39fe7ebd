// Turns records into ExampleViews. Everything that reads Examples goes through this class. Reuse
// one for a whole data set: it learns the layout of the records, and keeps the numbers of their
// names.

#pragma once

#include <memory>

#include "tensorwire/base/limits.h"
#include "tensorwire/example/example_scanner.h"

namespace tensorwire {

class RankingListReader;

// When a record is read as the SequenceExample that ranking_list.h makes of it.
enum class Ranking : uint8_t { kNever, kIfEvident, kAlways };

struct ParseOptions {
  // By default a record may be either, but is refused if it is evidently some other message that
  // happens to parse. When this is set, whatever Protobuf accepts is accepted.
  std::optional<Message> message;
  // The features and feature lists to keep; by default all. The others are still checked.
  std::optional<std::vector<std::string>> features;
  Limits limits;
  Ranking ranking = Ranking::kNever;
};

class ExampleParser {
 public:
  explicit ExampleParser(const ParseOptions& options = {});

  // On success view() describes the record, as long as it lives and until the next call.
  Status Parse(PaddedBytes record);
  const ExampleView& view() const { return view_; }
  // The same, whatever features are selected.
  const ExampleView& whole_view() const { return selected_count_ ? whole_view_ : view_; }
  // What the last record was read as, if it was a ranking list; else empty.
  PaddedBytes ranking_sequence() const { return ranking_sequence_; }
  // Numbers a name that no record may have had yet.
  Result<NameId> Intern(std::string_view name) { return scanner_.names().Intern(name); }
  bool HasSeen(NameId name) const { return scanner_.HasSeen(name); }
  const NameTable& names() const { return scanner_.names(); }
  // Selected names are numbered first. Nothing if there is no selection.
  std::optional<size_t> selected_count() const { return selected_count_; }

 private:
  Status ParseExample(PaddedBytes record);
  Status ParseRankingList(PaddedBytes record);
  Status ParseAs(PaddedBytes record, Message message);
  bool IsForeign() const;
  void Select();

  std::optional<Message> message_;
  Ranking ranking_;
  Limits limits_;
  std::shared_ptr<RankingListReader> ranking_reader_;  // Made when it is first needed.
  PaddedBytes ranking_sequence_;
  std::optional<size_t> selected_count_;
  ExampleScanner scanner_;
  Buffer normal_record_;
  std::vector<FeatureView> selected_features_;
  std::vector<FeatureListView> selected_lists_;
  std::vector<FeatureView> selected_steps_;
  ExampleView view_;
  ExampleView whole_view_;
};

}  // namespace tensorwire
