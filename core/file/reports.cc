#include "tensorwire/file/reports.h"

#include <algorithm>

#include "tensorwire/file/reading.h"
#include "tensorwire/stats/profiler.h"
#include "tensorwire/stats/summarizer.h"

namespace tensorwire {
namespace {

// Each part must fill its own tables and be merged, so parts should be few and large.
FileOptions ForReport(FileOptions options) {
  options.shuffle.reset();
  options.shard = {};
  if (options.split_bytes == FileOptions().split_bytes) options.split_bytes *= 8;
  return options;
}

ReportContext ContextOf(const Paths& paths, const FileOptions& options) {
  ReportContext context;
  for (const FilePart& part : paths.parts()) context.files.push_back({part.path});
  context.declared = DeclaredFor(paths, options);
  return context;
}

// A part's state crosses as an Archive, which moves its Places to where the part is.
struct Part {
  Buffer state;
  Buffer identities;
};

struct Identity {
  Hash128 hash;
  uint64_t place;  // 24 bits of the file's number, and 40 of the record's.
};

Profile ProfileOf(const Paths& paths, const FileOptions& options, const ProfileOptions& wanted,
                  std::vector<Identity>& identities, OnWarning on_warning = nullptr) {
  const auto profiler = [](Sink& sink) -> Profiler& { return static_cast<Profiler&>(sink); };
  ReadJob job = {.make_sink = [&] { return std::make_unique<Profiler>(wanted); },
                 .take =
                     [&](Sink& sink) {
                       return std::make_shared<Part>(Part{{}, profiler(sink).TakeIdentities()});
                     },
                 .finish =
                     [&](Sink& sink) {
                       Profile own = profiler(sink).Finish();
                       return std::make_shared<Part>(Part{Archive::Write(own)});
                     },
                 .keys = wanted.identity.value_or(std::vector<std::string>()),
                 .detects_payload = true,
                 .on_warning = std::move(on_warning)};
  if (wanted.group_by) job.keys.push_back(*wanted.group_by);
  for (const auto& [text, expression] : wanted.checks.value_or(CheckOptions()).required)
    job.required.push_back(expression);
  Reading reading(paths, ForReport(options), std::move(job));
  Profile profile;
  while (const std::optional<ReadOutput> output = reading.Next()) {
    const Part& part = output->as<Part>();
    for (const PlacedIdentity& one : part.identities.as<PlacedIdentity>())
      identities.push_back({one.identity, (uint64_t{one.record_and_file} << 32 | one.record) +
                                              (uint64_t{output->first_file} << 40)});
    if (part.state.empty()) continue;
    const Status status = profile.Merge(
        Archive::Read<Profile>(part.state.bytes(), {.file = output->first_file}), options.limits);
    if (!status.ok()) throw FileError(reading.path(*output, 0), status.error());
  }
  return profile;
}

// The first record of each identity is no duplicate.
void FindRepeats(std::vector<Identity> data, std::vector<Identity> reference, bool wants_duplicates,
                 CheckOutcome& outcome) {
  const auto by_hash = [](const Identity& a, const Identity& b) {
    return std::tie(a.hash.high, a.hash.low) < std::tie(b.hash.high, b.hash.low);
  };
  std::stable_sort(data.begin(), data.end(), by_hash);
  std::sort(reference.begin(), reference.end(), by_hash);
  std::vector<uint64_t> duplicates;
  std::vector<uint64_t> overlap;
  for (size_t i = 0; i < data.size(); ++i) {
    if (wants_duplicates && i > 0 && !by_hash(data[i - 1], data[i]))
      duplicates.push_back(data[i].place);
    if (std::binary_search(reference.begin(), reference.end(), data[i], by_hash))
      overlap.push_back(data[i].place);
  }
  for (const auto& [places, tally] :
       {std::pair(&duplicates, &outcome.duplicates), std::pair(&overlap, &outcome.overlap)}) {
    std::sort(places->begin(), places->end());
    for (const uint64_t place : *places)
      tally->Add(
          {.record = place % (uint64_t{1} << 40), .file = static_cast<uint32_t>(place >> 40)});
  }
}

std::optional<JsonValue> ReferenceOf(const Checks& checks, FileOptions options,
                                     std::vector<Identity>& identities) {
  if (!checks.against) return checks.against_statistics;
  options.where.clear();
  options.skip = 0;
  options.limit = UINT64_MAX;
  if (checks.against_options) options = *checks.against_options;
  const Profile profile =
      ProfileOf(*checks.against, options, {.identity = checks.unique_by}, identities);
  return StatisticsJson(profile, std::nullopt, 0, ContextOf(*checks.against, {}));
}

}  // namespace

JsonValue SchemaReport(const Paths& paths, const FileOptions& options) {
  const auto finish = [](Sink& sink) {
    Summary own = static_cast<Summarizer&>(sink).summary();
    return std::make_shared<Buffer>(Archive::Write(own));
  };
  ReportContext context = ContextOf(paths, options);
  Reading reading(paths, ForReport(options),
                  {.make_sink = [&] { return std::make_unique<Summarizer>(context.declared); },
                   .finish = finish,
                   .detects_payload = true});
  Summary summary;
  while (const std::optional<ReadOutput> output = reading.Next()) {
    const Status status = summary.Merge(
        Archive::Read<Summary>(output->as<Buffer>().bytes(), {.file = output->first_file}),
        options.limits);
    if (!status.ok()) throw FileError(reading.path(*output, 0), status.error());
  }
  context.files = reading.files();
  return SchemaJson(summary, context);
}

JsonValue StatisticsReport(const Paths& paths, const FileOptions& options,
                           const StatisticsOptions& wanted) {
  std::vector<Identity> none;
  const ReportContext context = ContextOf(paths, options);
  return StatisticsJson(
      ProfileOf(paths, options, {.group_by = wanted.by, .declared = context.declared}, none),
      wanted.by, wanted.top, context);
}

JsonValue CheckReport(const Paths& paths, const FileOptions& options, const Checks& checks) {
  CheckOutcome outcome = {.max_drift = checks.max_drift,
                          .ignored = Checked(IgnoredFindings::Parse(checks.ignore)),
                          .keys = checks.unique_by};
  if (!checks.against && checks.against_statistics && !checks.unique_by.empty() &&
      !outcome.ignored.Has("overlap", JoinedNames(checks.unique_by, ","))) {
    throw FileError("",
                    InvalidArgument("saved statistics have no keys, so overlap cannot be checked; "
                                    "give the data itself as the reference, or ignore overlap")
                        .error());
  }
  const ReportContext context = ContextOf(paths, options);
  ProfileOptions wanted = {.values = false, .checks = CheckOptions(), .declared = context.declared};
  for (const std::string& text : checks.require)
    wanted.checks->required.emplace_back(text, ExpressionOf(text, options.limits));
  std::vector<Identity> of_reference;
  if (const std::optional<JsonValue> reference = ReferenceOf(checks, options, of_reference)) {
    wanted.checks->reference = outcome.reference =
        Checked(ReferenceIn(*reference, options.features));
    wanted.values = true;
  }
  const bool wants_duplicates = checks.unique || !checks.unique_by.empty();
  if (wants_duplicates || checks.against) wanted.identity = checks.unique_by;
  // What would stop another read is a finding here.
  const auto on_warning = [&, listener = WarningListener(options)](const Warning& warning) {
    const bool is_doubled = warning.code == Warning::kDoubledFiles;
    if (warning.code == Warning::kNote || warning.code == Warning::kSomeShards ||
        (is_doubled ? options.allow.doubled_files : options.allow.missing_shards))
      return listener(warning);
    (is_doubled ? outcome.doubled_files : outcome.missing_shards).push_back(warning.message);
  };
  std::vector<Identity> identities;
  const Profile profile = ProfileOf(paths, options, wanted, identities, on_warning);
  FindRepeats(std::move(identities), std::move(of_reference), wants_duplicates, outcome);
  return CheckJson(profile, outcome, context);
}

}  // namespace tensorwire
