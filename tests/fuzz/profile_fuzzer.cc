// Statistics and checks: each piece is a record. Whole, or merged from single records, the findings
// are the same, and no data has drifted from itself.

#include "fuzz.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/stats/findings.h"
#include "tensorwire/stats/profiler.h"

namespace tensorwire::fuzz {
namespace {

Profile ProfileOf(std::span<const Buffer> records) {
  PipelineTo<Profiler> profiler({.payload = Payload::kSequenceExample},
                                ProfileOptions{.checks = CheckOptions()});
  for (size_t i = 0; i < records.size(); ++i)
    static_cast<void>(profiler.Add({records[i].bytes(), {i}}));
  return profiler->Finish();
}

std::string FindingsText(const Profile& profile, std::span<const FeatureReference> reference) {
  std::string text;
  for (const Finding& one : FindingsOf(profile, reference, 0)) {
    REQUIRE(one.check != Check::kDrift && IsUtf8(AsBytes(one.message)));
    text += StrCat(one.records.count, " ", one.records.first[0].record, " ", one.message, "\n");
  }
  return text;
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::vector<Buffer> records = Pieces(input);
  const Profile whole = ProfileOf(records);
  Profile merged;
  for (size_t i = 0; i < records.size(); ++i) {
    static_cast<void>(FaultsOfOtherRecord(records[i].bytes()));
    Profile part = ProfileOf({&records[i], 1});
    REQUIRE(merged.Merge(Archive::Read<Profile>(Archive::Write(part).bytes(), {i}), {}).ok());
  }
  std::vector<FeatureReference> reference;
  for (const GroupProfile& group : whole.groups) {
    for (const FeatureProfile& one : group.features) {
      const uint64_t values = one.kind() == Kind::kNone ? 0 : one.of(one.kind())->values;
      reference.push_back({one.name, one.is_list, one.kind(), one.present, group.records,
                           one.present, values, StatisticsOf(one, kMostCategories)});
    }
  }
  REQUIRE(FindingsText(whole, reference) == FindingsText(merged, reference));
}

}  // namespace tensorwire::fuzz
