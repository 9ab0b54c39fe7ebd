// Profiles: making them of parts of the data, merging them, and what they find.

#include "sink.h"
#include "statistics.h"
#include "tensorwire/stats/findings.h"
#include "tensorwire/stats/profiler.h"

namespace tensorwire::js {
namespace {

int64_t KeyFrom(const val& value, Kind kind) {
  if (kind == Kind::kBytes) return KeyOf(BufferFrom(value).bytes());
  return kind == Kind::kInt64 ? value.as<int64_t>() : KeyOf(static_cast<float>(value.as<double>()));
}

FeatureReference ReferenceFrom(const val& feature) {
  const Kind kind = *EnumAt<Kind>(feature, "kind");
  const auto rank = [&](const val& one) {
    return Counted{KeyFrom(one["value"], kind), CountAt(one, "count")};
  };
  const auto frequency = [&](const val& one) {
    const Buffer text = kind == Kind::kBytes ? BufferFrom(one["value"]) : Buffer();
    return Frequency{{kind, KnownText::Of(KeyFrom(one["value"], kind), AsText(text.bytes()))},
                     CountAt(one, "count")};
  };
  return {TextAt(feature, "name"),
          FlagAt(feature, "isList"),
          kind,
          CountAt(feature, "present"),
          CountAt(feature, "records"),
          CountAt(feature, "having"),
          CountAt(feature, "values"),
          {.cumulative = VectorFrom(feature["cumulative"], rank),
           .frequencies = VectorFrom(feature["frequencies"], frequency),
           .is_categorical = FlagAt(feature, "categorical")},
          CountAt(feature, "length")};
}

// The expressions have passed NamesInExpression.
CheckOptions ChecksFrom(const val& checks, const Limits& limits) {
  CheckOptions options;
  for (const std::string& text : NamesFrom(checks["required"]))
    options.required.emplace_back(text, std::move(*ParseExpression(text, limits)));
  if (!checks["reference"].isUndefined())
    options.reference = VectorFrom(checks["reference"], ReferenceFrom);
  if (const val listing = checks["listing"]; !listing.isUndefined())
    options.listing = {TextAt(listing, "feature"), static_cast<size_t>(CountAt(listing, "most"))};
  return options;
}

std::unique_ptr<SinkHandle> ProfileSink(const val& options) {
  ProfileOptions profile = {.values = FlagAt(options, "values"),
                            .identity = NamesAt(options, "identity")};
  if (!options["by"].isUndefined()) profile.group_by = TextAt(options, "by");
  if (!options["checks"].isUndefined())
    profile.checks = ChecksFrom(options["checks"], LimitsFrom(options["limits"]));
  const auto take = [](Profiler& profiler) {
    return Object(
        {{"identities", ToJs(Array::Primitive(DType::kUint32, profiler.TakeIdentities()))}});
  };
  return MakeSink<Profiler>(options, take, std::move(profile));
}

val FinishProfile(SinkHandle& handle) {
  Profile profile = static_cast<Profiler&>(handle.pipeline.sink()).Finish();
  return Object({{"state", ToJs(Archive::Write(profile))}});
}

val Merge(Profile& profile, const val& state, const val& start, const val& limits) {
  const Place place = {.record = CountAt(start, "record"),
                       .file = static_cast<uint32_t>(CountAt(start, "file"))};
  return ToJs(
      profile.Merge(Archive::Read<Profile>(BufferFrom(state).bytes(), place), LimitsFrom(limits)));
}

val Totals(Profile& profile) {
  uint64_t records = 0;
  bool has_features = false;
  for (const GroupProfile& group : profile.groups) {
    records += group.records;
    has_features |= !group.features.empty();
  }
  return Object({{"records", Number(records)}, {"hasFeatures", val(has_features)}});
}

val Groups(Profile& profile, size_t top) {
  return List(OrderOfGroups(profile),
              [&](uint32_t i) { return GroupToJs(profile.groups[i], top); });
}

val Whole(Profile& profile, size_t top) {
  if (profile.groups.size() == 1) return GroupToJs(profile.groups[0], top);
  GroupProfile whole;
  for (const GroupProfile& group : profile.groups) whole.Merge(group);
  return GroupToJs(whole, top);
}

val Findings(Profile& profile, const val& reference, double max_drift) {
  return List(FindingsOf(profile, VectorFrom(reference, ReferenceFrom), max_drift),
              [](const Finding& finding) {
                return Object({{"check", Number(finding.check)},
                               {"feature", Text(finding.feature)},
                               {"count", Number(finding.records.count)},
                               {"records", List(finding.records.first, PlaceToJs)},
                               {"message", Text(finding.message)}});
              });
}

// `list` has the one record.
val FaultsOfRecord(const val& list, bool has_features) {
  const Array records = StringsFrom(list);
  ExampleParser parser({});
  RecordInspector inspector;
  const std::vector<RecordFault> faults =
      has_features && parser.Parse(records.BytesAt(0)).ok()
          ? inspector.FaultsOf(parser.view(), parser.names(),
                               inspector.SparseTensorsOf(parser.view(), parser.names()))
          : FaultsOfOtherRecord(records.BytesAt(0));
  return List(faults, [](const RecordFault& fault) {
    return Object({{"detail", Text(fault.detail)}, {"box", val(fault.box)}});
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(profile) {
  emscripten::class_<Profile>("Profile")
      .constructor()
      .function("merge", &Merge)
      .function("totals", &Totals)
      .function("groups", &Groups)
      .function("whole", &Whole)
      .function("findings", &Findings);
  emscripten::function("profileSink", &ProfileSink);
  emscripten::function("finishProfile", &FinishProfile);
  emscripten::function("faultsOfRecord", &FaultsOfRecord);
}

}  // namespace tensorwire::js
