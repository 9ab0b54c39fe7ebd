#include "tensorwire/example/example_parser.h"

#include <algorithm>

#include "tensorwire/example/normalize.h"
#include "tensorwire/example/ranking_list.h"

namespace tensorwire {
namespace {

template <typename View>
std::span<const View> KeepNamesBelow(size_t count, std::span<const View> all,
                                     std::vector<View>& kept) {
  kept.clear();
  for (const View& view : all) {
    if (view.name < count) kept.push_back(view);
  }
  return kept;
}

}  // namespace

ExampleParser::ExampleParser(const ParseOptions& options)
    : message_(options.message),
      ranking_(options.ranking),
      limits_(options.limits),
      scanner_(std::max<uint64_t>(options.limits.max_feature_names,
                                  options.features ? options.features->size() : 0)) {
  if (!options.features) return;
  for (const std::string& name : *options.features)
    static_cast<void>(scanner_.names().Intern(name));
  selected_count_ = names().size();
}

Status ExampleParser::Parse(PaddedBytes record) {
  // A ranking list may parse as an Example with a new name for each document, so after one list
  // the next record is first tried as another.
  if (ranking_ == Ranking::kAlways || !ranking_sequence_.empty()) [[unlikely]] {
    Status status = ParseRankingList(record);
    if (status.ok() || ranking_ == Ranking::kAlways) return status;
  }
  Status status = ParseExample(record);
  if (status.ok() && !view_.has_odd_names) [[likely]]
    return status;
  return ranking_ == Ranking::kIfEvident && ParseRankingList(record).ok() ? Status()
                                                                          : std::move(status);
}

[[gnu::cold, gnu::noinline]] Status ExampleParser::ParseRankingList(PaddedBytes record) {
  if (!ranking_reader_) ranking_reader_ = std::make_shared<RankingListReader>(limits_);
  ranking_sequence_ = {};
  TW_ASSIGN(const PaddedBytes sequence, ranking_reader_->ToSequence(record));
  if (ranking_ != Ranking::kAlways && !ranking_reader_->was_evident())
    return Fail(Code::kMalformed, "not a ranking list");
  TW_TRY(ParseExample(sequence));
  ranking_sequence_ = sequence;
  return {};
}

Status ExampleParser::ParseExample(PaddedBytes record) {
  Status status = ParseAs(record, message_.value_or(Message::kSequenceExample));
  if (!message_ && !status.ok() && status.error().code == Code::kMalformed) {
    status = ParseAs(record, Message::kExample);
    view_.has_unknown_fields = true;  // Field 2, which is not feature lists.
  }
  TW_TRY(std::move(status));
  if (!message_ && IsForeign()) {
    return Fail(Code::kMalformed, "not an Example: it is some other protobuf message");
  }
  if (selected_count_) Select();
  return {};
}

Status ExampleParser::ParseAs(PaddedBytes record, Message message) {
  bool had_unknown_fields = false;
  if (!scanner_.Scan(record, message)) [[unlikely]] {
    TW_TRY(scanner_.TakeFailure());
    std::optional<NormalRecord> normal = Normalize(record, message);
    if (normal) normal_record_ = std::move(normal->bytes);
    if (!normal || !scanner_.Scan(normal_record_.bytes(), message)) {
      TW_TRY(scanner_.TakeFailure());
      return Fail(Code::kMalformed, "Error parsing message with type 'tensorflow.",
                  message == Message::kExample ? "Example" : "SequenceExample", "'");
    }
    had_unknown_fields = normal->had_unknown_fields;
  }
  view_ = scanner_.view();
  view_.has_unknown_fields = had_unknown_fields;
  return {};
}

// Much parses as an Example that is not one. Such a record has something that Examples lack, and
// nothing that they have: no feature with both a kind and a printable name.
bool ExampleParser::IsForeign() const {
  if (!view_.has_unknown_fields && !view_.has_odd_names) return false;
  const auto sound = [&](const FeatureView& feature) {
    const std::string& name = names()[feature.name];
    return feature.kind != Kind::kNone &&
           (!view_.has_unknown_fields || (!name.empty() && IsPrintable(AsBytes(name))));
  };
  return std::none_of(view_.features.begin(), view_.features.end(), sound) &&
         std::none_of(view_.steps.begin(), view_.steps.end(), sound);
}

void ExampleParser::Select() {
  whole_view_ = view_;
  if (names().size() == *selected_count_) return;
  view_.features = KeepNamesBelow(*selected_count_, view_.features, selected_features_);
  view_.lists = KeepNamesBelow(*selected_count_, view_.lists, selected_lists_);
  view_.steps = KeepNamesBelow(*selected_count_, view_.steps, selected_steps_);
  uint32_t steps = 0;
  for (FeatureListView& list : selected_lists_)
    list.first_step = std::exchange(steps, steps + list.step_count);
}

}  // namespace tensorwire
