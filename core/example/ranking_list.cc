#include "tensorwire/example/ranking_list.h"

#include "tensorwire/example/entries.h"

namespace tensorwire {
namespace {

constexpr uint32_t kDocuments = 1;
constexpr uint32_t kQuery = 2;

Status NotAList() {
  return Fail(Code::kMalformed,
              "Error parsing message with type 'tensorflow.serving.ExampleListWithContext'");
}

}  // namespace

RankingListReader::RankingListReader(const Limits& limits)
    : limits_(limits), parser_({.message = Message::kExample, .limits = limits}) {}

Result<PaddedBytes> RankingListReader::ToSequence(PaddedBytes record) {
  for (const NameId name : used_) steps_[name] = {};
  used_.clear();
  has_features_ = has_oddities_ = false;
  Budget budget(limits_);
  ByteBuffer query;  // Protobuf merges the parts of a field that is repeated.
  size_t documents = 0;
  for (Bytes rest = record; !rest.empty();) {
    WireField field;
    if (!ReadField(rest, field)) return NotAList();
    if (field.type != WireType::kDelimited || field.number > kQuery) {
      has_oddities_ = true;
    } else if (field.number == kDocuments) {
      TW_TRY(ParsePart(PaddedBytes::Trust(field.body.data(), field.body.size())));
      TW_TRY(AddDocument(documents++, budget));
    } else {
      query.Append(field.body);
    }
  }

  query.Reserve(1);  // So that even an empty one has its padding.
  TW_TRY(ParsePart(query.bytes()));
  const NameTable& names = parser_.names();
  const std::span<const FeatureView> features = parser_.view().features;
  ByteBuffer context;
  for (const uint32_t i : names.Order(features))
    AppendFeatureEntry(names[features[i].name], features[i].kind, features[i].data, context);
  ByteBuffer lists;
  for (const uint32_t i : names.OrderBy(used_.size(), [&](uint32_t at) { return used_[at]; })) {
    TW_TRY(FillUpTo(documents, steps_[used_[i]], budget));
    AppendListEntry(names[used_[i]], steps_[used_[i]].bytes.bytes(), lists);
  }
  sequence_.Clear();
  Copy(context.bytes(), AddField(1, context.size(), sequence_));
  Copy(lists.bytes(), AddField(2, lists.size(), sequence_));
  return sequence_.bytes();
}

Status RankingListReader::ParsePart(PaddedBytes example) {
  Status status = parser_.Parse(example);
  if (!status.ok()) return status.error().code == Code::kMalformed ? NotAList() : std::move(status);
  const ExampleView& view = parser_.view();
  has_oddities_ |= view.has_unknown_fields || view.has_odd_names;
  for (const FeatureView& feature : view.features) has_features_ |= feature.kind != Kind::kNone;
  return {};
}

Status RankingListReader::AddDocument(size_t number, Budget& budget) {
  steps_.resize(parser_.names().size());
  for (const FeatureView& feature : parser_.view().features) {
    Steps& steps = steps_[feature.name];
    if (steps.count == 0) used_.push_back(feature.name);
    TW_TRY(FillUpTo(number, steps, budget));
    AppendStep(feature.kind, feature.data, steps.bytes);
    ++steps.count;
  }
  return {};
}

Status RankingListReader::FillUpTo(size_t count, Steps& steps, Budget& budget) {
  TW_TRY(budget.Spend("filling in the features that documents lack", count - steps.count));
  for (; steps.count < count; ++steps.count) AppendStep(Kind::kNone, {}, steps.bytes);
  return {};
}

}  // namespace tensorwire
