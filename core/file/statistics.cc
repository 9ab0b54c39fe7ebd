#include "tensorwire/file/statistics.h"

#include "tensorwire/file/reports.h"

namespace tensorwire {
namespace {

using Type = JsonValue::Type;

FeatureValue ValueOf(const JsonValue& json) {
  if (json.is(Type::kInteger)) return json.integer();
  if (json.is(Type::kReal)) return static_cast<float>(json.real());
  if (!json["base64"].is(Type::kText)) return (json.is(Type::kText) ? json : json["text"]).text();
  ByteBuffer bytes;
  AppendFromBase64(json["base64"].text(), bytes);
  return std::string(AsText(bytes.bytes()));
}

FeatureFigures FiguresOf(const JsonValue& json, bool is_list) {
  const auto count = [&](std::string_view key) {
    return static_cast<uint64_t>(json[key].integer());
  };
  FeatureFigures figures = {.name = json["name"].text(),
                            .is_list = is_list,
                            .present = count("present"),
                            .empty = count("empty"),
                            .values = count("values"),
                            .nan = count("nan"),
                            .infinite = count("infinite"),
                            .is_exact = count("exact") != 0,
                            .distinct = count("distinct")};
  for (const Kind kind : kKinds) {
    if (json["kind"].text() == KindName(kind)) figures.kind = kind;
  }
  if (!json["min"].is(Type::kNull)) {
    figures.mean = json["mean"].real();
    figures.deviation = json["std"].real();
    figures.min = ValueOf(json["min"]);
    figures.max = ValueOf(json["max"]);
  }
  for (const JsonValue& quantile : json["quantiles"].items())
    figures.quantiles.push_back(ValueOf(quantile));
  for (const JsonValue& one : json["top"].items())
    figures.top.emplace_back(ValueOf(one["value"]), one["count"].integer());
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
  const JsonValue report = StatisticsReport(paths, options, {.top = top});
  FileStatistics statistics = {static_cast<uint64_t>(report["records"].integer())};
  for (const bool is_list : {false, true}) {
    for (const JsonValue& feature : report[is_list ? "featureLists" : "features"].items())
      statistics.features.push_back(FiguresOf(feature, is_list));
  }
  return statistics;
}

std::vector<FileFinding> CheckData(const Paths& paths, const FileOptions& options,
                                   const std::vector<std::string>& required) {
  const JsonValue report = CheckReport(paths, options, {.require = required});
  std::vector<FileFinding> findings;
  for (const JsonValue& found : report["findings"].items()) {
    findings.push_back({found["check"].text(),
                        found["feature"].text(),
                        static_cast<uint64_t>(found["count"].integer()),
                        {},
                        found["message"].text()});
    for (const JsonValue& place : found["records"].items())
      findings.back().records.emplace_back(place["file"].text(), place["record"].integer());
  }
  return findings;
}

}  // namespace tensorwire
