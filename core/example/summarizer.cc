#include "tensorwire/example/summarizer.h"

namespace tensorwire {
namespace {

// Finding tensors means decoding them, so only the first few records of each name are tried, and a
// few bytes may not claim much.
constexpr uint64_t kRecordsTried = 8;
constexpr Limits kSearchLimits = {.max_implied_elements = 1 << 20};

}  // namespace

Status Summarizer::Add(const Record& record) {
  Payload found = payload();
  has_new_names_ = totals_.records < kRecordsTried;
  if (HasFeatures(found)) {
    TW_TRY(parser().Parse(record.payload));
    const ExampleView& view = parser().view();
    if (view.is_sequence) found = Payload::kSequenceExample;
    for (const FeatureView& feature : view.features) {
      AddValues(feature, record.place, Enter(totals_.features, feature.name, feature.wire_size));
    }
    for (const FeatureListView& list : view.lists) {
      FeatureSummary& summary = Enter(totals_.feature_lists, list.name, list.wire_size);
      summary.steps.Add(list.step_count);
      for (const FeatureView& step : view.StepsOf(list)) AddValues(step, record.place, summary);
    }
  }
  if (has_new_names_) NoteTensors(record.payload);
  ++totals_.records;
  totals_.payload_bytes += record.payload.size();
  totals_.payload = CommonPayload(totals_.payload, found);
  return {};
}

FeatureSummary& Summarizer::Enter(std::vector<FeatureSummary>& by_name, NameId name,
                                  uint32_t wire_size) {
  if (by_name.size() <= name) by_name.resize(name + 1);
  FeatureSummary& summary = by_name[name];
  if (summary.present++ == 0) summary.name = parser().names()[name];
  has_new_names_ |= summary.present <= kRecordsTried;
  summary.bytes += wire_size;
  return summary;
}

void Summarizer::AddValues(const FeatureView& feature, const Place& place,
                           FeatureSummary& summary) {
  FeatureSummary::KindUse& use = summary.kinds[static_cast<int>(feature.kind)];
  if (use.count++ == 0) use.first = place;
  if (feature.kind == Kind::kNone) return;

  summary.empty += feature.count == 0 ? 1 : 0;
  summary.values += feature.count;
  summary.length.Add(feature.count);
  summary.histogram.Add(feature.count);
  if (feature.kind == Kind::kFloat) {
    for (size_t i = 0; i < feature.count; ++i)
      summary.floats.Add(Load<float>(&feature.data[4 * i]));
  } else if (feature.kind == Kind::kInt64) {
    scratch_.Clear();
    AppendInt64s(feature, scratch_);
    Range<int64_t> range =
        summary.int64s;  // A local cannot alias the values, so it stays in registers.
    for (const int64_t value : scratch_.as<int64_t>()) range.Add(value);
    summary.int64s = range;
  } else {
    ForEachString(feature, [&](Bytes value) {
      summary.string_sizes.Add(static_cast<int64_t>(value.size()));
      summary.text = summary.text && IsPrintable(value);
    });
  }
}

void Summarizer::NoteTensors(PaddedBytes record) {
  const auto note = [&](const StoredTensor& stored) {
    TensorSummary tensor = {stored.name, stored.form, stored.dtype(), stored.rank(),
                            stored.in_feature_lists};
    for (const NameId name : stored.features) tensor.features.push_back(parser().names()[name]);
    totals_.AddTensor(tensor);
  };
  if (!HasFeatures(payload())) {
    if (auto stored = FindTensorsInValues({{record}}, kSearchLimits); stored.ok() && *stored)
      note(**stored);
  } else if (auto all = FindStoredTensors(parser().view(), parser().names(), kSearchLimits);
             all.ok()) {
    for (const StoredTensor& stored : *all) note(stored);
  }
}

Summary Summarizer::summary() const {
  const auto sorted = [&](const std::vector<FeatureSummary>& by_name) {
    std::vector<FeatureSummary> result;
    for (const NameId name :
         parser().names().OrderBy(by_name.size(), [](NameId id) { return id; })) {
      if (by_name[name].present > 0) result.push_back(by_name[name]);
    }
    return result;
  };
  return {totals_.records,          totals_.payload_bytes,         totals_.payload,
          sorted(totals_.features), sorted(totals_.feature_lists), totals_.tensors};
}

}  // namespace tensorwire
