#include "tensorwire/example/summary.h"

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
  string_sizes.Merge(later.string_sizes);
  text = text && later.text;
}

Kind FeatureSummary::kind() const {
  const Kind commonest =
      *std::max_element(std::begin(kKinds), std::end(kKinds),
                        [&](Kind a, Kind b) { return use(a).count < use(b).count; });
  return use(commonest).count > 0 ? commonest : Kind::kNone;
}

void Summary::Merge(const Summary& later) {
  records += later.records;
  payload_bytes += later.payload_bytes;
  if (later.payload) payload = CommonPayload(payload, *later.payload);
  MergeByName(features, later.features);
  MergeByName(feature_lists, later.feature_lists);
  for (const TensorSummary& tensor : later.tensors) AddTensor(tensor);
}

void Summary::AddTensor(const TensorSummary& tensor) {
  const auto same = [&](const TensorSummary& known) {
    return known.name == tensor.name && known.in_feature_lists == tensor.in_feature_lists;
  };
  if (std::none_of(tensors.begin(), tensors.end(), same)) tensors.push_back(tensor);
}

Payload CommonPayload(std::optional<Payload> a, Payload b) {
  if (!a || a == b) return b;
  // Each of the first three is a special case of the next.
  const Payload wider = std::max(*a, b);
  return wider <= Payload::kProtobuf ? wider : Payload::kBytes;
}

}  // namespace tensorwire
