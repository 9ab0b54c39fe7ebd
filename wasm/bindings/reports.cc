// Summaries and profiles: making them of parts of the data, merging them, and their reports. A
// part's state and a reference cross as the bytes of an Archive, since they also go between
// threads.

#include "sink.h"
#include "tensorwire/stats/profiler.h"
#include "tensorwire/stats/report.h"
#include "tensorwire/stats/summarizer.h"

namespace tensorwire::js {
namespace {

using Reference = std::vector<FeatureReference>;

Reference ReferenceFrom(const val& state) {
  return Archive::Read<Reference>(BufferFrom(state).bytes());
}

Place PlaceFrom(const val& place) {
  return {.record = CountAt(place, "record"),
          .file = static_cast<uint32_t>(CountAt(place, "file"))};
}

ReportContext ContextFrom(const val& context) {
  const auto file = [](const val& one) {
    return ReportedFile{OptionalTextAt(one, "name"),
                        EnumAt<Compression>(one, "compression").value_or(Compression::kNone),
                        EnumAt<uint64_t>(one, "records").value_or(0),
                        EnumAt<KnownMessage>(one, "message").value_or(KnownMessage::kNone)};
  };
  return {VectorFrom(context["files"], file), DeclaredAt(context)};
}

val ReadReference(const val& json, const val& options) {
  const auto read = [&]() -> Result<Reference> {
    TW_ASSIGN(const JsonValue statistics, JsonValue::Parse(AsText(BufferFrom(json).bytes())));
    return ReferenceIn(statistics, NamesAt(options, "features"));
  };
  return ToJs(read(), [](Reference& reference) {
    return Object(
        {{"state", ToJs(Archive::Write(reference))},
         {"names", List(reference, [](const FeatureReference& one) { return Text(one.name); })}});
  });
}

val IsIgnored(const val& rules, const std::string& check, const std::string& feature) {
  return ToJs(IgnoredFindings::Parse(NamesFrom(rules)),
              [&](const IgnoredFindings& ignored) { return val(ignored.Has(check, feature)); });
}

// The expressions have passed NamesInExpression.
CheckOptions ChecksFrom(const val& checks, const Limits& limits) {
  CheckOptions options;
  for (const std::string& text : NamesFrom(checks["required"]))
    options.required.emplace_back(text, std::move(*ParseExpression(text, limits)));
  if (!checks["reference"].isUndefined())
    options.reference = ReferenceFrom(checks["reference"]["state"]);
  if (const val listing = checks["listing"]; !listing.isUndefined())
    options.listing = {TextAt(listing, "feature"), static_cast<size_t>(CountAt(listing, "most"))};
  return options;
}

std::unique_ptr<SinkHandle> ProfileSink(const val& options) {
  ProfileOptions profile = {.values = FlagAt(options, "values"),
                            .group_by = OptionalTextAt(options, "by"),
                            .identity = NamesAt(options, "identity"),
                            .declared = DeclaredAt(options)};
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

std::unique_ptr<SinkHandle> SummarySink(const val& options) {
  return MakeSink<Summarizer>(
      options,
      [](Summarizer& sink) {
        Summary summary = sink.summary();
        return ToJs(Archive::Write(summary));
      },
      DeclaredAt(options));
}

template <typename State>
val Merge(State& whole, const val& part, const val& start, const val& limits) {
  return ToJs(whole.Merge(Archive::Read<State>(BufferFrom(part).bytes(), PlaceFrom(start)),
                          LimitsFrom(limits)));
}

val Schema(Summary& summary, const val& context) {
  return ToJs(SchemaJson(summary, ContextFrom(context)));
}

bool LacksFeatures(Profile& profile) {
  bool has_features = false;
  for (const GroupProfile& group : profile.groups) has_features |= !group.features.empty();
  return !profile.groups.empty() && !has_features;
}

val Statistics(Profile& profile, const val& options, const val& context) {
  return ToJs(StatisticsJson(profile, OptionalTextAt(options, "by"), CountAt(options, "top"),
                             ContextFrom(context)));
}

Tally TallyFrom(const val& tally) {
  if (tally.isUndefined()) return {};
  return {CountAt(tally, "count"), VectorFrom(tally["first"], PlaceFrom)};
}

// The rules to ignore have passed IsIgnored.
val Findings(Profile& profile, const val& found, const val& context) {
  const CheckOutcome outcome = {
      found["reference"].isUndefined() ? Reference() : ReferenceFrom(found["reference"]["state"]),
      found["maxDrift"].as<double>(),
      *IgnoredFindings::Parse(NamesFrom(found["ignore"])),
      NamesFrom(found["keys"]),
      TallyFrom(found["duplicates"]),
      TallyFrom(found["overlap"]),
      NamesFrom(found["missingShards"]),
      NamesFrom(found["doubledFiles"])};
  return ToJs(CheckJson(profile, outcome, ContextFrom(context)));
}

// `list` has the one record.
val FaultsOfRecord(const val& list, bool has_features) {
  const Array records = StringsFrom(list);
  ExampleParser parser({});
  RecordInspector inspector;
  const std::vector<RecordFault> faults =
      has_features && parser.Parse(records.BytesAt(0)).ok()
          ? inspector.FaultsOf(parser.view(), parser.names(), inspector.TensorsOf(parser))
          : FaultsOfOtherRecord(records.BytesAt(0));
  return List(faults, [](const RecordFault& fault) {
    return Object({{"detail", Text(fault.detail)}, {"box", val(fault.box)}});
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(reports) {
  emscripten::class_<Summary>("Summary")
      .constructor()
      .function("merge", &Merge<Summary>)
      .function("schema", &Schema);
  emscripten::class_<Profile>("Profile")
      .constructor()
      .function("merge", &Merge<Profile>)
      .function("lacksFeatures", &LacksFeatures)
      .function("statistics", &Statistics)
      .function("findings", &Findings);
  emscripten::function("summarySink", &SummarySink);
  emscripten::function("profileSink", &ProfileSink);
  emscripten::function("finishProfile", &FinishProfile);
  emscripten::function("readReference", &ReadReference);
  emscripten::function("isIgnored", &IsIgnored);
  emscripten::function("faultsOfRecord", &FaultsOfRecord);
}

}  // namespace tensorwire::js
