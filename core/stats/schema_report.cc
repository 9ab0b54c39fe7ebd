// The part of report.h that is about schemas, and what all the reports share.

#include <algorithm>

#include "tensorwire/stats/report.h"

namespace tensorwire {
namespace {

constexpr const char* kCompressions[] = {"none", "gzip", "zlib", "snappy", "zstd", "array_record"};
constexpr const char* kPayloads[] = {"Example", "SequenceExample", "protobuf", "text", "bytes"};
constexpr const char* kMessages[] = {"", "Event", "PredictionLog", "ExampleListWithContext"};
constexpr const char* kForms[] = {"tensor", "sparseTriple", "sparseInTensor", "sparseSiblings",
                                  "raw",    "declared",     "sparseCsr",      "shapedList"};

template <typename Enum>
const char* NameIn(std::span<const char* const> names, Enum value) {
  return names[static_cast<size_t>(value)];
}

template <typename T>
JsonValue RangeJson(const Range<T>& range) {
  if (range.empty()) return {};
  JsonValue json = JsonValue::Object();
  json.Set("min", range.min).Set("max", range.max);
  return json;
}

JsonValue FeatureJson(const FeatureSummary& feature, bool is_list, uint64_t records,
                      const ReportContext& context) {
  const Kind kind = feature.kind();
  JsonValue kinds = JsonValue::List();
  for (const Kind one : kKinds) {
    const auto& [count, first] = feature.use(one);
    if (count == 0) continue;
    JsonValue use = JsonValue::Object();
    use.Set("kind", KindName(one)).Set("count", count);
    if (const std::optional<std::string>& file = context.files[first.file].name)
      use.Set("file", *file);
    kinds.Add(std::move(use.Set("record", first.record)));
  }
  const auto bucket = [](const Histogram::Bucket& one) {
    JsonValue json = RangeJson(one.lengths);
    json.Set("count", one.count);
    return json;
  };
  JsonValue json = JsonValue::Object();
  json.Set("name", feature.name)
      .Set("kind", kind == Kind::kNone ? JsonValue() : KindName(kind))
      .Set("kinds", std::move(kinds))
      .Set("present", feature.present)
      .Set("absent", records - feature.present)
      .Set("kindless", feature.use(Kind::kNone).count)
      .Set("empty", feature.empty)
      .Set("values", feature.values)
      .Set("length", RangeJson(feature.length))
      .Set("histogram", JsonValue::ListOf(feature.histogram.buckets, bucket))
      .Set("range", kind == Kind::kFloat
                        ? RangeJson(feature.floats)
                        : RangeJson(kind == Kind::kBytes ? feature.string_sizes : feature.int64s))
      .Set("text", kind == Kind::kBytes && feature.text)
      .Set("bytes", feature.bytes)
      .Set("nan", feature.nan)
      .Set("infinite", feature.infinite)
      .Set("imageFormats", ImageFormatsJson(feature.images));
  if (is_list) {
    json.Set("steps", RangeJson(feature.steps));
  } else if (const DeclaredTensor* declared = context.Declared(feature.name)) {
    json.Set("tfds", DeclaredJson(*declared));
  }
  return json;
}

JsonValue TensorsJson(std::span<const TensorSummary> tensors) {
  JsonValue list = JsonValue::List();
  NameTable names;
  for (const TensorSummary& tensor : tensors) {
    const size_t known = names.size();
    if (*names.Intern(StrCat(tensor.in_feature_lists ? "1" : "0", tensor.name)) < known) continue;
    JsonValue json = JsonValue::Object();
    json.Set("name", tensor.name)
        .Set("form", NameIn(kForms, tensor.form))
        .Set("dtype", Info(tensor.dtype).name)
        .Set("rank", tensor.rank)
        .Set("inFeatureLists", tensor.in_feature_lists)
        .Set("features",
             JsonValue::ListOf(tensor.features, [](const std::string& name) { return name; }));
    list.Add(std::move(json));
  }
  return list;
}

JsonValue FileJson(const ReportedFile& file) {
  JsonValue json = JsonValue::Object();
  if (file.name) json.Set("file", *file.name);
  json.Set("compression", NameIn(kCompressions, file.compression)).Set("records", file.records);
  if (file.message != KnownMessage::kNone) json.Set("message", NameIn(kMessages, file.message));
  return json;
}

}  // namespace

JsonValue ReportContext::PlaceJson(const Place& place) const {
  const std::optional<std::string>& name = files[place.file].name;
  JsonValue json = JsonValue::Object();
  json.Set("file", name ? JsonValue(*name) : JsonValue()).Set("record", place.record);
  return json;
}

const DeclaredTensor* ReportContext::Declared(std::string_view name) const {
  const auto found = std::partition_point(
      declared.begin(), declared.end(), [&](const DeclaredTensor& one) { return one.name < name; });
  return found != declared.end() && found->name == name ? &*found : nullptr;
}

JsonValue ImageFormatsJson(std::span<const uint64_t> counts) {
  JsonValue json = JsonValue::Object();
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) json.Set(kImageFormatNames[i], counts[i]);
  }
  return json;
}

JsonValue SchemaJson(const Summary& summary, const ReportContext& context) {
  // An empty file has a say only if all are empty.
  const ReportedFile* first = nullptr;
  bool is_mixed = false;
  bool has_one_message = true;
  bool has_ranking_lists = false;
  for (const ReportedFile& file : context.files) {
    if (file.records == 0 && summary.records > 0) continue;
    if (first == nullptr) first = &file;
    is_mixed |= file.compression != first->compression;
    has_one_message &= file.message == first->message;
    has_ranking_lists |= file.message == KnownMessage::kRankingList;
  }
  // Ranking lists were read as SequenceExamples for their features, but are not such.
  std::optional<Payload> payload = summary.payload;
  if (has_ranking_lists && payload == Payload::kSequenceExample) payload = Payload::kProtobuf;
  const auto features = [&](std::span<const FeatureSummary> all, bool are_lists) {
    return JsonValue::ListOf(all, [&](const FeatureSummary& one) {
      return FeatureJson(one, are_lists, summary.records, context);
    });
  };

  JsonValue json = JsonValue::Object();
  json.Set("records", summary.records)
      .Set("bytes", summary.payload_bytes)
      .Set("compression", is_mixed ? "mixed"
                                   : NameIn(kCompressions, first != nullptr ? first->compression
                                                                            : Compression::kNone))
      .Set("payload", payload ? JsonValue(NameIn(kPayloads, *payload)) : JsonValue());
  if (first != nullptr && first->records > 0 && has_one_message &&
      first->message != KnownMessage::kNone)
    json.Set("message", NameIn(kMessages, first->message));
  json.Set("features", features(summary.features, false))
      .Set("featureLists", features(summary.feature_lists, true))
      .Set("tensors", TensorsJson(summary.tensors))
      .Set("files", JsonValue::ListOf(context.files, FileJson));
  return json;
}

}  // namespace tensorwire
