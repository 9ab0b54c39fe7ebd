// The JSON of `schema`, `stats` and `check`, which every host shows. docs/statistics.md has the
// fields.

#pragma once

#include "tensorwire/detect/declared_tensor.h"
#include "tensorwire/detect/payload.h"
#include "tensorwire/record/record.h"
#include "tensorwire/stats/findings.h"
#include "tensorwire/stats/summary.h"

namespace tensorwire {

// What only the host knows of one file.
struct ReportedFile {
  std::optional<std::string> name;
  // These three are for a schema.
  Compression compression = Compression::kNone;
  uint64_t records = 0;
  KnownMessage message = KnownMessage::kNone;
};

struct ReportContext {
  // The number of a record's file, and its own number in that.
  JsonValue PlaceJson(const Place& place) const;
  // Null if there is none.
  const DeclaredTensor* Declared(std::string_view name) const;

  std::vector<ReportedFile> files;
  std::vector<DeclaredTensor> declared;  // By TFDS's metadata, in the byte order of their names.
};

// How many images there are of each format that occurs.
JsonValue ImageFormatsJson(std::span<const uint64_t> counts);

JsonValue SchemaJson(const Summary& summary, const ReportContext& context);

// This is a stored format, of this version. `by` is what the profile was grouped by, and `top` is
// how many of each feature's commonest values to give.
inline constexpr int kStatisticsVersion = 1;
JsonValue StatisticsJson(const Profile& profile, const std::optional<std::string>& by, size_t top,
                         const ReportContext& context);

// What a check needs of saved statistics, which are checked. With `selected`, only those features.
Result<std::vector<FeatureReference>> ReferenceIn(
    const JsonValue& statistics, const std::optional<std::vector<std::string>>& selected);

// Findings to leave out of a report.
class IgnoredFindings {
 public:
  // Each text is CHECK or CHECK:FEATURE, or several of those with commas between.
  static Result<IgnoredFindings> Parse(std::span<const std::string> texts);
  bool Has(std::string_view check, std::string_view feature) const;

 private:
  std::vector<std::pair<std::string_view, std::optional<std::string>>> rules_;
};

// What a check was asked, and what the host has found beside the profile.
struct CheckOutcome {
  std::vector<FeatureReference> reference;
  double max_drift = 0.1;
  IgnoredFindings ignored;
  std::vector<std::string>
      keys;          // The names by which records were compared; none for their whole content.
  Tally duplicates;  // Records that repeat an earlier one,
  Tally overlap;     // and those that the reference has too.
  std::vector<std::string> missing_shards;  // The messages of those warnings.
  std::vector<std::string> doubled_files;
};

JsonValue CheckJson(const Profile& profile, const CheckOutcome& outcome,
                    const ReportContext& context);

}  // namespace tensorwire
