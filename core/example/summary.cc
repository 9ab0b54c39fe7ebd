#include "tensorwire/example/summary.h"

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
}

Payload CommonPayload(std::optional<Payload> a, Payload b) {
  if (!a || a == b) return b;
  // Each of the first three is a special case of the next.
  const Payload wider = std::max(*a, b);
  return wider <= Payload::kProtobuf ? wider : Payload::kBytes;
}

}  // namespace tensorwire
