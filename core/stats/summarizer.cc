#include "tensorwire/stats/summarizer.h"

#include <cmath>

#include "tensorwire/base/simd.h"
#include "tensorwire/detect/record_tensors.h"

namespace tensorwire {
namespace {

bool HasFilled(const ExampleView& view, bool is_list, NameId name) {
  const std::span<const FeatureView> all = is_list ? view.steps : view.features;
  return std::any_of(all.begin(), all.end(),
                     [&](const FeatureView& one) { return one.name == name && IsFilled(one); });
}

[[gnu::cold, gnu::noinline]] void Introduce(std::vector<FeatureSummary>& by_name, NameId name,
                                            const NameTable& names) {
  if (by_name.size() <= name) by_name.resize(name + 1);
  by_name[name].name = names[name];
}

}  // namespace

Status Summarizer::Add(const Record& record, Payload payload) {
  ++totals_.records;
  totals_.filled_records += record.payload.empty() ? 0 : 1;
  totals_.payload_bytes += record.payload.size();
  if (HasFeatures(payload)) {
    const ExampleView& view = parser().view();
    if (view.is_sequence) payload = Payload::kSequenceExample;
    for (const FeatureView& feature : view.features) {
      AddValues(feature, record.place,
                Enter(totals_.features, feature.name, feature.wire_size, IsFilled(feature)));
    }
    for (const FeatureListView& list : view.lists) AddList(list, record.place);
    if (std::exchange(worth_searching_, false)) NoteTensorsInFeatures();
  } else if (!record.payload.empty() && totals_.filled_records <= kRecordsSearched) {
    NoteTensorInRecord(record.payload);
  }
  totals_.payload = CommonPayload(totals_.payload, payload);
  return {};
}

[[gnu::always_inline]] inline FeatureSummary& Summarizer::Enter(
    std::vector<FeatureSummary>& by_name, NameId name, uint32_t wire_size, bool is_filled) {
  if (by_name.size() <= name || by_name[name].present == 0) [[unlikely]]
    Introduce(by_name, name, parser().names());
  FeatureSummary& summary = by_name[name];
  ++summary.present;
  summary.filled += is_filled ? 1 : 0;
  worth_searching_ |= (is_filled ? summary.filled : summary.present) <= kRecordsSearched;
  summary.bytes += wire_size;
  return summary;
}

[[gnu::noinline]] void Summarizer::AddList(const FeatureListView& list, const Place& place) {
  const std::span<const FeatureView> steps = parser().view().StepsOf(list);
  const bool is_filled = std::any_of(steps.begin(), steps.end(), IsFilled);
  FeatureSummary& summary = Enter(totals_.feature_lists, list.name, list.wire_size, is_filled);
  summary.steps.Add(list.step_count);
  for (const FeatureView& step : steps) AddValues(step, place, summary);
}

[[gnu::always_inline]] inline void Summarizer::AddValues(const FeatureView& feature,
                                                         const Place& place,
                                                         FeatureSummary& summary) {
  FeatureSummary::KindUse& use = summary.kinds[static_cast<int>(feature.kind)];
  if (use.count++ == 0) use.first = place;
  if (feature.kind == Kind::kNone) return;

  summary.values += feature.count;
  // Most features have always had one length, and so have one bucket.
  if (feature.count > 0 && summary.length.min == feature.count &&
      summary.length.max == feature.count) {
    ++summary.histogram.buckets[0].count;
  } else {
    summary.empty += feature.count == 0 ? 1 : 0;
    summary.length.Add(feature.count);
    summary.histogram.Add(feature.count);
  }
  if (feature.kind == Kind::kFloat) {
    for (size_t i = 0; i < feature.count; ++i) {
      const auto value = Load<float>(&feature.data[4 * i]);
      summary.floats.Add(value);
      if (!std::isfinite(value)) [[unlikely]]
        ++(std::isnan(value) ? summary.nan : summary.infinite);
    }
  } else if (feature.kind == Kind::kInt64) {
    // A local cannot alias the values, so it stays in registers.
    Range<int64_t> range = summary.int64s;
    ForEachInt64(feature, scratch_, [&](int64_t value) { range.Add(value); });
    summary.int64s = range;
  } else {
    ForEachString(feature, [&](PaddedBytes value) {
      summary.string_sizes.Add(static_cast<int64_t>(value.size()));
      if (const std::optional<ImageHeader> image = ReadImageHeader(value))
        ++summary.images[static_cast<int>(image->format)];
      summary.text = summary.text && (simd::IsShortAscii(value) || IsPrintable(value));
    });
  }
}

void Summarizer::NoteTensorInRecord(PaddedBytes record) {
  if (auto stored = FindTensorsInValues({{record}}, kSearchLimits); stored.ok() && *stored)
    NoteTensor(**stored, totals_.records, totals_.filled_records, true);
}

void Summarizer::NoteTensorsInFeatures() {
  const auto all = TensorsOf(parser(), declared_, declared_.empty() ? kSearchLimits : Limits());
  if (!all.ok()) return;
  for (const StoredTensor& stored : *all) {
    // A list that metadata describes is no news, and one that does not fit has no dtype.
    const bool is_list = stored.declared != nullptr &&
                         stored.declared->encoding == DeclaredTensor::Encoding::kValues;
    if (stored.misfit >= Misfit::kShape || (is_list && stored.rank() < 2)) continue;
    const NameId name = stored.features[0];
    const FeatureSummary& first =
        (stored.in_feature_lists ? totals_.feature_lists : totals_.features)[name];
    NoteTensor(stored, first.present, first.filled,
               HasFilled(parser().view(), stored.in_feature_lists, name));
  }
}

// The counts include this record.
void Summarizer::NoteTensor(const StoredTensor& stored, uint64_t present, uint64_t filled,
                            bool is_filled) {
  TensorSummary tensor = {stored.name, stored.form, stored.dtype(), stored.rank(),
                          stored.in_feature_lists};
  for (const NameId name : stored.features) tensor.features.push_back(parser().names()[name]);
  tensor.present_before = present - 1;
  tensor.filled_before = is_filled ? filled - 1 : kRecordsSearched;
  totals_.AddTensor(tensor);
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
  return {totals_.records, totals_.filled_records,   totals_.payload_bytes,
          totals_.payload, sorted(totals_.features), sorted(totals_.feature_lists),
          totals_.tensors};
}

}  // namespace tensorwire
