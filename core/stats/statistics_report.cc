// The part of report.h that writes statistics.

#include "tensorwire/stats/report.h"

namespace tensorwire {
namespace {

// Of strings that are not categories, so many are kept for later comparisons.
constexpr size_t kComparedStrings = 100;
constexpr const char* kQuantileNames[] = {"0.01", "0.25", "0.5", "0.75", "0.99"};

std::string Base64Of(std::string_view bytes) {
  ByteBuffer text;
  AppendBase64(AsBytes(bytes), text);
  return std::string(AsText(text.bytes()));
}

JsonValue NumberJson(int64_t key, Kind kind) {
  return kind == Kind::kFloat ? JsonValue(NumberOf(key, kind)) : JsonValue(key);
}

// Of a long string, its beginning and its whole size.
JsonValue ScalarJson(const Scalar& scalar) {
  constexpr size_t kLongestCharacter = 4;
  const auto& [key, size, text] = scalar.value;
  if (scalar.kind != Kind::kBytes) return NumberJson(key, scalar.kind);
  const bool is_cut = scalar.value.is_cut();
  if (!is_cut && IsPrintable(AsBytes(text))) return text;
  JsonValue json = JsonValue::Object();
  // It may have been cut inside a character.
  for (size_t less = 0; is_cut && less < kLongestCharacter && json.items().empty(); ++less) {
    const std::string_view start = std::string_view(text).substr(0, text.size() - less);
    if (IsUtf8(AsBytes(start)) && start.find('\0') == std::string::npos) json.Set("text", start);
  }
  if (json.items().empty()) json.Set("base64", Base64Of(text));
  if (is_cut) json.Set("size", size);
  return json;
}

JsonValue CountedJson(JsonValue value, uint64_t count) {
  JsonValue json = JsonValue::Object();
  json.Set("value", std::move(value)).Set("count", count);
  return json;
}

JsonValue RangeJson(int64_t min, int64_t max) {
  JsonValue json = JsonValue::Object();
  json.Set("min", min).Set("max", max);
  return json;
}

JsonValue ShapeJson(const std::vector<Extremes>& shape) {
  return JsonValue::ListOf(shape,
                           [](const Extremes& size) { return RangeJson(size.min, size.max); });
}

// What a later check compares with. Each value is a string, which no reader of JSON can round.
JsonValue BaselineJson(const ValueStatistics& values, Kind kind) {
  const size_t compared = values.is_categorical  ? kMostCategories
                          : kind == Kind::kBytes ? kComparedStrings
                                                 : 0;
  const auto text = [&](int64_t key) {
    return kind == Kind::kFloat ? NumberText(NumberOf(key, kind)) : StrCat(key);
  };
  JsonValue frequencies = JsonValue::List();
  for (size_t i = 0; i < std::min(values.frequencies.size(), compared); ++i) {
    const KnownText& value = values.frequencies[i].value.value;
    if (!value.is_cut())
      frequencies.Add(CountedJson(kind == Kind::kBytes ? Base64Of(value.text) : text(value.key),
                                  values.frequencies[i].count));
  }
  JsonValue json = JsonValue::Object();
  json.Set("categorical", values.is_categorical)
      .Set("frequencies", std::move(frequencies))
      .Set("cumulative", JsonValue::ListOf(values.cumulative, [&](const Counted& one) {
             return CountedJson(text(one.key), one.count);
           }));
  return json;
}

class StatisticsWriter {
 public:
  StatisticsWriter(size_t top, const ReportContext& context) : top_(top), context_(context) {}

  // Only the whole data set has baselines and declarations.
  void AddGroup(const GroupProfile& group, bool is_whole, JsonValue& json) const {
    JsonValue features = JsonValue::List();
    JsonValue lists = JsonValue::List();
    for (const uint32_t i : OrderOfFeatures(group)) {
      const FeatureProfile& feature = group.features[i];
      (feature.is_list ? lists : features).Add(FeatureJson(feature, group.records, is_whole));
    }
    json.Set("records", group.records)
        .Set("features", std::move(features))
        .Set("featureLists", std::move(lists));
  }

  // Adds the name of the class, if the metadata gives the value one.
  void AddClassName(std::string_view feature, const Scalar& value, JsonValue& json) const {
    const DeclaredTensor* declared = context_.Declared(feature);
    if (declared != nullptr && value.kind == Kind::kInt64 &&
        static_cast<uint64_t>(value.value.key) < declared->classes.size())
      json.Set("name", declared->classes[value.value.key]);
  }

 private:
  JsonValue ExtremesJson(const Extremes& extremes) const {
    if (extremes.empty()) return {};
    JsonValue json = RangeJson(extremes.min, extremes.max);
    json.Set("minAt", context_.PlaceJson(extremes.min_at))
        .Set("maxAt", context_.PlaceJson(extremes.max_at));
    return json;
  }

  JsonValue FeatureJson(const FeatureProfile& feature, uint64_t records, bool is_whole) const {
    const Kind kind = feature.kind();
    JsonValue kinds = JsonValue::Object();
    for (const Kind one : kKinds) {
      if (feature.of(one) != nullptr && feature.of(one)->lists > 0)
        kinds.Set(KindName(one), feature.of(one)->lists);
    }
    JsonValue json = JsonValue::Object();
    json.Set("name", feature.name)
        .Set("kind", kind == Kind::kNone ? JsonValue() : KindName(kind))
        .Set("kinds", std::move(kinds))
        .Set("present", feature.present)
        .Set("absent", records - feature.present)
        .Set("kindless", feature.kindless)
        .Set("empty", feature.empty)
        .Set("length", ExtremesJson(feature.length));
    if (!feature.steps.empty()) json.Set("steps", ExtremesJson(feature.steps));
    const ValueStatistics values = StatisticsOf(feature, std::max(top_, kMostCategories));
    const TensorProfile* tensors = feature.usual_tensors();
    if (tensors != nullptr && tensors->is_own_values && tensors->dtype == DType::kUint64) {
      AddElements(*tensors, json);
    } else {
      static const KindProfile* const kNoValues = new KindProfile();
      AddValues(kind == Kind::kNone ? *kNoValues : *feature.of(kind), kind, values,
                feature.is_list ? nullptr : &feature.name, json);
    }
    if (tensors != nullptr && tensors->count > 0) json.Set("tensor", TensorJson(*tensors));
    if (const ImageProfile* images = feature.images.get()) {
      JsonValue own = JsonValue::Object();
      own.Set("formats", ImageFormatsJson(images->formats))
          .Set("width", ExtremesJson(images->width))
          .Set("height", ExtremesJson(images->height));
      json.Set("images", std::move(own));
    }
    if (feature.sparse) json.Set("sparse", SparseJson(*feature.sparse));
    if (!is_whole) return json;
    json.Set("baseline", BaselineJson(values, kind));
    if (const DeclaredTensor* declared = context_.Declared(feature.name);
        declared != nullptr && !feature.is_list)
      json.Set("tfds", DeclaredJson(*declared));
    return json;
  }

  JsonValue TensorJson(const TensorProfile& tensors) const {
    JsonValue json = JsonValue::Object();
    json.Set("dtype", Info(tensors.dtype).name)
        .Set("tensors", tensors.count)
        .Set("shape", ShapeJson(tensors.shape));
    if (tensors.is_own_values || tensors.kind() == Kind::kNone || tensors.overflows) return json;
    JsonValue elements = JsonValue::Object();
    AddElements(tensors, elements);
    return std::move(json.Set("elements", std::move(elements)));
  }

  void AddElements(const TensorProfile& tensors, JsonValue& json) const {
    AddValues(tensors.elements, tensors.kind(),
              StatisticsOf(tensors.elements, tensors.kind(), top_), nullptr, json,
              tensors.dtype == DType::kUint64);
  }

  // `labels` is the feature whose classes the values may be.
  void AddValues(const KindProfile& own, Kind kind, const ValueStatistics& values,
                 const std::string* labels, JsonValue& json, bool is_unsigned = false) const {
    const auto number = [&](int64_t key) {
      return is_unsigned ? JsonValue::Unsigned(key ^ INT64_MIN) : NumberJson(key, kind);
    };
    const Moments& moments = own.distribution.moments();
    const bool has_numbers = kind != Kind::kBytes && !own.range.empty();
    JsonValue quantiles = JsonValue::Object();
    for (size_t i = 0; i < values.quantiles.size(); ++i)
      quantiles.Set(kQuantileNames[i], number(values.quantiles[i]));
    const auto bar = [&](const Bucket& one) {
      JsonValue range = JsonValue::Object();
      range.Set("min", number(one.min)).Set("max", number(one.max)).Set("count", one.count);
      return range;
    };
    const auto commonest = [&](const Frequency& one) {
      JsonValue item =
          CountedJson(is_unsigned ? number(one.value.value.key) : ScalarJson(one.value), one.count);
      if (labels != nullptr) AddClassName(*labels, one.value, item);
      return item;
    };
    json.Set("values", own.values)
        .Set("nan", own.nan)
        .Set("infinite", own.infinite)
        .Set("zeros", own.zeros)
        .Set("mean", moments.count() > 0
                         ? JsonValue(is_unsigned ? moments.UnsignedMean() : moments.Mean())
                         : JsonValue())
        .Set("std", moments.count() > 0 ? JsonValue(moments.Deviation()) : JsonValue())
        .Set("min", has_numbers ? number(own.range.min) : JsonValue())
        .Set("max", has_numbers ? number(own.range.max) : JsonValue())
        .Set("minAt", has_numbers ? context_.PlaceJson(own.range.min_at) : JsonValue())
        .Set("maxAt", has_numbers ? context_.PlaceJson(own.range.max_at) : JsonValue())
        .Set("quantiles", has_numbers ? std::move(quantiles) : JsonValue())
        .Set("histogram", JsonValue::ListOf(values.histogram, bar))
        .Set("distinct", own.distribution.Distinct())
        .Set("exact", own.distribution.is_exact())
        .Set("top",
             JsonValue::ListOf(
                 std::span(values.frequencies).first(std::min(top_, values.frequencies.size())),
                 commonest));
    if (kind == Kind::kBytes && !own.range.empty()) json.Set("size", ExtremesJson(own.range));
  }

  JsonValue SparseJson(const SparseProfile& sparse) const {
    const double cells = sparse.cells.Sum();
    JsonValue json = JsonValue::Object();
    json.Set("tensors", sparse.cells.count())
        .Set("invalid", sparse.invalid)
        .Set("shape", ShapeJson(sparse.shape))
        .Set("shapeInferred", sparse.shape_inferred)
        .Set("entries", ExtremesJson(sparse.entries))
        .Set("totalEntries", sparse.total_entries)
        .Set("density", cells > 0 ? JsonValue(static_cast<double>(sparse.total_entries) / cells)
                                  : JsonValue());
    return json;
  }

  size_t top_;
  const ReportContext& context_;
};

}  // namespace

JsonValue StatisticsJson(const Profile& profile, const std::optional<std::string>& by, size_t top,
                         const ReportContext& context) {
  const StatisticsWriter writer(std::min(top, Distribution::kMostExact), context);
  GroupProfile merged;
  for (size_t i = 0; profile.groups.size() > 1 && i < profile.groups.size(); ++i)
    merged.Merge(profile.groups[i]);
  JsonValue json = JsonValue::Object();
  json.Set("version", kStatisticsVersion);
  writer.AddGroup(profile.groups.size() == 1 ? profile.groups[0] : merged, true, json);
  if (!by) return json;
  const auto group_json = [&](uint32_t i) {
    const GroupProfile& group = profile.groups[i];
    const std::vector<Scalar>& values = group.values;
    JsonValue own = JsonValue::Object();
    own.Set("value", values.size() > 1 ? JsonValue::ListOf(values, ScalarJson)
                     : values.empty()  ? JsonValue()
                                       : ScalarJson(values[0]));
    writer.AddGroup(group, false, own);
    if (values.size() == 1) writer.AddClassName(*by, values[0], own);
    return own;
  };
  json.Set("by", *by).Set("groups", JsonValue::ListOf(OrderOfGroups(profile), group_json));
  return json;
}

}  // namespace tensorwire
