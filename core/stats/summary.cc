#include "tensorwire/stats/summary.h"

#include "tensorwire/sharding/sharding.h"

namespace tensorwire {
namespace {

void MergeByName(std::vector<FeatureSummary>& into, const std::vector<FeatureSummary>& later) {
  std::vector<FeatureSummary> merged;
  auto own = into.begin();
  for (const FeatureSummary& feature : later) {
    while (own != into.end() && own->name <= feature.name) merged.push_back(*own++);
    if (!merged.empty() && merged.back().name == feature.name) {
      merged.back().Merge(feature);
    } else {
      merged.push_back(feature);
    }
  }
  while (own != into.end()) merged.push_back(*own++);
  into = std::move(merged);
}

}  // namespace

void Histogram::Add(int64_t length, uint64_t count) {
  auto at = buckets.begin();
  while (at != buckets.end() && at->lengths.max < length) ++at;
  if (at == buckets.end() || at->lengths.min > length) {
    const int64_t first = length == 0 ? 0 : *GetPowerBucket(length, 2);
    at = buckets.insert(at, {{first, std::max(first, 2 * (first - 1))}, 0});
  }
  at->count += count;
}

void FeatureSummary::Merge(const FeatureSummary& later) {
  present += later.present;
  filled += later.filled;
  bytes += later.bytes;
  steps.Merge(later.steps);
  for (size_t i = 0; i < std::size(kinds); ++i) {
    if (kinds[i].count == 0) kinds[i].first = later.kinds[i].first;
    kinds[i].count += later.kinds[i].count;
  }
  empty += later.empty;
  values += later.values;
  length.Merge(later.length);
  for (const auto& [lengths, count] : later.histogram.buckets) histogram.Add(lengths.min, count);
  int64s.Merge(later.int64s);
  floats.Merge(later.floats);
  nan += later.nan;
  infinite += later.infinite;
  for (size_t i = 0; i < kImageFormats; ++i) images[i] += later.images[i];
  string_sizes.Merge(later.string_sizes);
  text = text && later.text;
}

Kind FeatureSummary::kind() const {
  const Kind commonest =
      *std::max_element(std::begin(kKinds), std::end(kKinds),
                        [&](Kind a, Kind b) { return use(a).count < use(b).count; });
  return use(commonest).count > 0 ? commonest : Kind::kNone;
}

Status Summary::Merge(const Summary& later, const Limits& limits) {
  for (TensorSummary tensor : later.tensors) {
    const auto& own = tensor.in_feature_lists ? feature_lists : features;
    const auto first = std::find_if(own.begin(), own.end(), [&](const FeatureSummary& feature) {
      return !tensor.features.empty() && feature.name == tensor.features[0];
    });
    const bool is_record = tensor.features.empty();
    tensor.present_before += is_record ? records : first != own.end() ? first->present : 0;
    tensor.filled_before += is_record ? filled_records : first != own.end() ? first->filled : 0;
    AddTensor(tensor);
  }
  records += later.records;
  filled_records += later.filled_records;
  payload_bytes += later.payload_bytes;
  if (later.payload) payload = CommonPayload(payload, *later.payload);
  MergeByName(features, later.features);
  MergeByName(feature_lists, later.feature_lists);
  if (std::max(features.size(), feature_lists.size()) <= limits.max_feature_names) return {};
  return Fail(Code::kLimit, "more distinct feature names than the limit maxFeatureNames of ",
              limits.max_feature_names);
}

void Summary::AddTensor(const TensorSummary& tensor) {
  const auto comes_first = [&](const TensorSummary& known) {
    return known.name == tensor.name && known.in_feature_lists == tensor.in_feature_lists &&
           known.features == tensor.features && known.filled_before <= tensor.filled_before;
  };
  if (std::min(tensor.present_before, tensor.filled_before) < kRecordsSearched &&
      std::none_of(tensors.begin(), tensors.end(), comes_first)) {
    tensors.push_back(tensor);
  }
}

Payload CommonPayload(std::optional<Payload> a, Payload b) {
  if (!a || a == b) return b;
  // Each of the first three is a special case of the next.
  const Payload wider = std::max(*a, b);
  return wider <= Payload::kProtobuf ? wider : Payload::kBytes;
}

}  // namespace tensorwire
