// The part of report.h that is about checks.

#include "tensorwire/stats/report.h"

namespace tensorwire {
namespace {

// Those of the enum Check, and then those that the host finds.
constexpr std::string_view kChecks[] = {"kind",   "nan",       "length",  "image",      "box",
                                        "sparse", "require",   "missing", "unexpected", "newValue",
                                        "drift",  "duplicate", "overlap", "shards"};

// The check that a rule begins with, or nothing.
std::string_view CheckIn(std::string_view rule) {
  std::string name = Lowercase(rule.substr(0, rule.find_first_of(":,")));
  std::erase(name, ' ');
  for (const std::string_view check : kChecks) {
    if (Lowercase(check) == name) return check;
  }
  return {};
}

}  // namespace

Result<IgnoredFindings> IgnoredFindings::Parse(std::span<const std::string> texts) {
  IgnoredFindings ignored;
  for (const std::string_view text : texts) {
    for (size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
      // A comma that no check follows is part of a feature's name.
      for (end = text.find(',', begin);
           end != std::string::npos && CheckIn(text.substr(end + 1)).empty();)
        end = text.find(',', end + 1);
      end = std::min(end, text.size());
      const std::string_view rule = text.substr(begin, end - begin);
      const size_t colon = rule.find(':');
      if (CheckIn(rule).empty() || rule.find(',') < colon) {
        const std::vector<std::string> names(std::begin(kChecks), std::end(kChecks));
        return InvalidArgument("ignore must be CHECK or CHECK:FEATURE, where the checks are ",
                               JoinedNames(names, ", "), ", not ", Quoted(rule));
      }
      ignored.rules_.emplace_back(CheckIn(rule),
                                  colon == std::string::npos
                                      ? std::nullopt
                                      : std::optional<std::string>(rule.substr(colon + 1)));
    }
  }
  return ignored;
}

bool IgnoredFindings::Has(std::string_view check, std::string_view feature) const {
  for (const auto& [name, only] : rules_) {
    if (name == check && (!only || *only == feature)) return true;
  }
  return false;
}

JsonValue CheckJson(const Profile& profile, const CheckOutcome& outcome,
                    const ReportContext& context) {
  JsonValue findings = JsonValue::List();
  const auto add = [&](std::string_view check, const std::string& feature, const Tally& records,
                       const std::string& message) {
    if (outcome.ignored.Has(check, feature)) return;
    JsonValue json = JsonValue::Object();
    json.Set("check", check)
        .Set("feature", feature.empty() ? JsonValue() : feature)
        .Set("count", records.count)
        .Set("records",
             JsonValue::ListOf(records.first,
                               [&](const Place& place) { return context.PlaceJson(place); }))
        .Set("message", message);
    findings.Add(std::move(json));
  };
  for (const Finding& finding : FindingsOf(profile, outcome.reference, outcome.max_drift))
    add(kChecks[static_cast<size_t>(finding.check)], finding.feature, finding.records,
        finding.message);
  const uint64_t records = profile.groups.empty() ? 0 : profile.groups[0].records;
  if (records == 0 && !outcome.reference.empty())
    add("missing", "", {},
        "There are no records, though the reference has some. Find why none were written or kept.");

  std::vector<std::string> quoted;
  for (const std::string& key : outcome.keys) quoted.push_back(Quoted(key));
  const std::string same =
      quoted.empty() ? "The record is the same as"
                     : StrCat("The record has the same ", JoinedNames(quoted, " and "), " as");
  if (outcome.duplicates.count > 0) {
    add("duplicate", JoinedNames(outcome.keys, ","), outcome.duplicates,
        StrCat(same, " an earlier one. Keep only the first of each with convert --unique",
               quoted.empty() ? "." : "-by."));
  }
  if (outcome.overlap.count > 0) {
    add("overlap", JoinedNames(outcome.keys, ","), outcome.overlap,
        same +
            " one of the reference. If one set is to test what the other trains, take it out of "
            "one of them.");
  }
  for (const std::string& fault : outcome.missing_shards)
    add("shards", "", {},
        fault +
            ". Fetch or write the data again; if a part is meant, give --allow missing-shards.");
  for (const std::string& fault : outcome.doubled_files)
    add("shards", "", {}, fault + ". If that is meant, give --allow doubled-files.");

  JsonValue json = JsonValue::Object();
  json.Set("ok", findings.items().empty()).Set("records", records);
  json.Set("findings", std::move(findings));
  return json;
}

}  // namespace tensorwire
