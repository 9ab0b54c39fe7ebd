#include "tensorwire/file/statistics.h"

#include "tensorwire/file/file_pump.h"
#include "tensorwire/stats/findings.h"
#include "tensorwire/stats/profiler.h"

namespace tensorwire {
namespace {

Profile ProfileOfFiles(const Paths& paths, const FileOptions& options, ProfileOptions wanted) {
  std::vector<Expression> required;
  for (const auto& [text, expression] : wanted.checks.value_or(CheckOptions()).required)
    required.push_back(expression);
  FilePump pump(paths, options, std::make_unique<Profiler>(std::move(wanted)), std::move(required));
  while (pump.Fill()) {
  }
  return static_cast<Profiler&>(pump.pipeline().sink()).Finish();
}

FeatureValue NumberFor(int64_t key, Kind kind) {
  return kind == Kind::kFloat ? FeatureValue(FloatOf(key)) : FeatureValue(key);
}

FeatureFigures FiguresOf(const FeatureProfile& feature, size_t top) {
  const Kind kind = feature.kind();
  FeatureFigures figures = {feature.name, feature.is_list, kind, feature.present, feature.empty};
  const KindProfile* own = feature.of(kind);
  if (own == nullptr) return figures;
  figures.values = own->values;
  figures.nan = own->nan;
  figures.infinite = own->infinite;
  figures.is_exact = own->distribution.is_exact();
  figures.distinct = own->distribution.Distinct();
  if (const Moments& moments = own->distribution.moments(); moments.count() > 0) {
    figures.mean = moments.Mean();
    figures.deviation = moments.Deviation();
    figures.min = NumberFor(own->range.min, kind);
    figures.max = NumberFor(own->range.max, kind);
  }
  const ValueStatistics values = StatisticsOf(feature, top);
  for (const int64_t key : values.quantiles) figures.quantiles.push_back(NumberFor(key, kind));
  for (const auto& [scalar, count] : values.frequencies)
    figures.top.emplace_back(
        kind == Kind::kBytes ? FeatureValue(scalar.value.text) : NumberFor(scalar.value.key, kind),
        count);
  return figures;
}

}  // namespace

const FeatureFigures& FileStatistics::operator[](std::string_view name) const {
  for (const FeatureFigures& feature : features) {
    if (feature.name == name) return feature;
  }
  throw FileError("", Fail(Code::kMismatch, "no record has ", Quoted(name)).error());
}

FileStatistics ComputeStatistics(const Paths& paths, const FileOptions& options, size_t top) {
  FileStatistics statistics;
  for (const Profile profile = ProfileOfFiles(paths, options, {});
       const GroupProfile& group : profile.groups) {
    statistics.records = group.records;
    for (const uint32_t i : OrderOfFeatures(group))
      statistics.features.push_back(FiguresOf(group.features[i], top));
  }
  return statistics;
}

std::vector<FileFinding> CheckData(const Paths& paths, const FileOptions& options,
                                   const std::vector<std::string>& required) {
  constexpr const char* kNames[] = {"kind", "nan", "length", "image", "box", "sparse", "require"};
  CheckOptions checks;
  for (const std::string& text : required)
    checks.required.emplace_back(text, ExpressionOf(text, options.limits));
  FileOptions tolerant = options;
  tolerant.allow.missing_shards = true;
  const Profile profile = ProfileOfFiles(paths, tolerant, {.values = false, .checks = checks});
  std::vector<FileFinding> findings;
  if (!paths.missing().empty() && !options.allow.missing_shards)
    findings.push_back({.check = "shards", .message = StrCat(paths.missing()[0], " is missing.")});
  for (const Finding& found : FindingsOf(profile, {}, 0)) {
    findings.push_back({kNames[static_cast<int>(found.check)],
                        found.feature,
                        found.records.count,
                        {},
                        found.message});
    for (const Place& place : found.records.first)
      findings.back().records.emplace_back(paths.files()[place.file], place.record);
  }
  return findings;
}

}  // namespace tensorwire
