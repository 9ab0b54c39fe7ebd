// The part of report.h that reads statistics. It checks all that a comparison will trust, and skips
// the fields that it does not know.

#include <algorithm>
#include <cmath>

#include "tensorwire/query/number.h"
#include "tensorwire/stats/report.h"

namespace tensorwire {
namespace {

using Type = JsonValue::Type;

constexpr size_t kMostListed = 1000;
// Fewer records may all have one length by chance.
constexpr uint64_t kFewestForALength = 20;
constexpr std::string_view kAdvice = "; save the statistics with stats --json";

// `at` and `field` together say where it is.
Status Expect(bool holds, std::string_view at, std::string_view field = "") {
  if (holds) return {};
  return Fail(Code::kMalformed, "these are not saved statistics: ", at, field,
              " is missing or wrong", kAdvice);
}

Result<uint64_t> CountIn(const JsonValue& value, std::string_view at, std::string_view field,
                         uint64_t least = 0, uint64_t most = (uint64_t{1} << 53) - 1) {
  const double count = value.real();
  TW_TRY(Expect((value.is(Type::kInteger) || value.is(Type::kReal)) && count == std::trunc(count) &&
                    count >= static_cast<double>(least) && count <= static_cast<double>(most),
                at, field));
  return static_cast<uint64_t>(count);
}

std::optional<Scalar> ValueIn(const JsonValue& saved, Kind kind) {
  if (!saved.is(Type::kText) || kind == Kind::kNone) return std::nullopt;
  if (kind == Kind::kBytes) {
    ByteBuffer bytes;
    if (!AppendFromBase64(saved.text(), bytes) || bytes.size() > KnownText::kLongest)
      return std::nullopt;
    return Scalar{kind, KnownText::Of(KeyOf(bytes.bytes()), AsText(bytes.bytes()))};
  }
  const std::optional<Number> number = ParseNumber(saved.text());
  if (!number || !(kind == Kind::kFloat ? std::isfinite(number->narrow) : number->is_integer()))
    return std::nullopt;
  return Scalar{kind, {kind == Kind::kFloat ? KeyOf(number->narrow) : number->floor}};
}

Result<std::vector<Frequency>> CountedIn(const JsonValue& list, const std::string& at,
                                         const FeatureReference& feature) {
  TW_TRY(Expect(list.is(Type::kList) && list.items().size() <= kMostListed, at));
  std::vector<Frequency> all;
  for (const JsonValue& item : list.items()) {
    const std::string own = StrCat(at, "[", all.size(), "]");
    TW_TRY(Expect(item.is(Type::kObject), own));
    const std::optional<Scalar> value = ValueIn(item["value"], feature.kind);
    TW_TRY(Expect(value.has_value(), own, ".value"));
    TW_ASSIGN(const uint64_t count, CountIn(item["count"], own, ".count", 1, feature.values));
    all.push_back({*value, count});
  }
  return all;
}

Status ReadBaseline(const JsonValue& saved, const std::string& at, FeatureReference& feature) {
  ValueStatistics& statistics = feature.statistics;
  TW_TRY(Expect(saved.is(Type::kObject), at));
  TW_TRY(Expect(saved["categorical"].is(Type::kBoolean), at, ".categorical"));
  statistics.is_categorical = saved["categorical"].integer() != 0;
  TW_ASSIGN(statistics.frequencies, CountedIn(saved["frequencies"], at + ".frequencies", feature));
  TW_ASSIGN(const std::vector<Frequency> ranks,
            CountedIn(saved["cumulative"], at + ".cumulative", feature));
  for (const auto& [scalar, count] : ranks) {
    const Counted* last = statistics.cumulative.empty() ? nullptr : &statistics.cumulative.back();
    TW_TRY(Expect(last == nullptr || (scalar.value.key > last->key && count > last->count), at,
                  ".cumulative"));
    statistics.cumulative.push_back({scalar.value.key, count});
  }
  return {};
}

Result<FeatureReference> FeatureIn(const JsonValue& saved, const std::string& at,
                                   uint64_t records) {
  TW_TRY(Expect(saved.is(Type::kObject), at));
  TW_TRY(Expect(saved["name"].is(Type::kText), at, ".name"));
  FeatureReference feature = {.name = saved["name"].text(), .records = records};
  for (const Kind kind : kKinds) {
    if (saved["kind"].text() == KindName(kind)) feature.kind = kind;
  }
  TW_TRY(Expect(feature.kind != Kind::kNone ||
                    (saved["kind"].is(Type::kNull) && saved["kind"].key() == "kind"),
                at, ".kind"));
  TW_ASSIGN(feature.present, CountIn(saved["present"], at, ".present"));
  TW_ASSIGN(const uint64_t kindless, CountIn(saved["kindless"], at, ".kindless"));
  TW_ASSIGN(feature.values, CountIn(saved["values"], at, ".values"));
  TW_TRY(ReadBaseline(saved["baseline"], at + ".baseline", feature));
  const JsonValue& length = saved["length"];
  if (length.is(Type::kObject) && length["min"].real() == length["max"].real() &&
      feature.present >= kFewestForALength) {
    TW_ASSIGN(feature.length, CountIn(length["min"], at, ".length.min"));
  }
  // A feature with no kind is as good as missing, but a step with none is still a step.
  feature.having = feature.present - (saved["steps"].is(Type::kNull) ? kindless : 0);
  TW_TRY(Expect(feature.having <= records, at, ".present"));
  return feature;
}

}  // namespace

Result<std::vector<FeatureReference>> ReferenceIn(
    const JsonValue& statistics, const std::optional<std::vector<std::string>>& selected) {
  TW_TRY(Expect(statistics.is(Type::kObject), "the top level"));
  const JsonValue& version = statistics["version"];
  if (version.real() > kStatisticsVersion) {
    return Fail(Code::kMalformed, "these statistics are of version ", version.ToText(),
                ", and this release reads version ", kStatisticsVersion, "; upgrade Tensorwire");
  }
  TW_TRY(Expect(version.is(Type::kInteger) && version.integer() == kStatisticsVersion, "version"));
  TW_ASSIGN(const uint64_t records, CountIn(statistics["records"], "records", ""));
  std::vector<FeatureReference> reference;
  for (const std::string_view field : {"features", "featureLists"}) {
    TW_TRY(Expect(statistics[field].is(Type::kList), field));
    NameTable names;
    for (const JsonValue& saved : statistics[field].items()) {
      const size_t known = names.size();
      TW_ASSIGN(FeatureReference feature,
                FeatureIn(saved, StrCat(field, "[", known, "]"), records));
      if (*names.Intern(feature.name) < known)
        return Fail(Code::kMalformed, "a name comes twice in ", field, kAdvice);
      feature.is_list = field == "featureLists";
      if (!selected ||
          std::find(selected->begin(), selected->end(), feature.name) != selected->end())
        reference.push_back(std::move(feature));
    }
  }
  return reference;
}

}  // namespace tensorwire
