#include "tensorwire/file/reading.h"

#include <filesystem>

#include "tensorwire/base/nearest.h"

namespace tensorwire {
namespace {

// What a pump has seen of the names that a read mentions.
struct SeenNames {
  explicit SeenNames(Pipeline& pipeline) {
    const ExampleParser& parser = pipeline.parser();
    for (NameId name = 0; name < parser.names().size(); ++name) {
      if (parser.HasSeen(name)) names.push_back(parser.names()[name]);
    }
    if (pipeline.filter())
      kinds.assign(pipeline.filter()->kinds_seen().begin(), pipeline.filter()->kinds_seen().end());
  }

  void AddTo(std::set<std::string>& all_names, std::vector<uint8_t>& all_kinds) const {
    all_names.insert(names.begin(), names.end());
    all_kinds.resize(std::max(all_kinds.size(), kinds.size()));
    for (size_t i = 0; i < kinds.size(); ++i) all_kinds[i] |= kinds[i];
  }

  std::vector<std::string> names;
  std::vector<uint8_t> kinds;
};

// Whether the first records of a part are plain Examples, or else SequenceExamples. Nothing for any
// other.
std::optional<Payload> PayloadOf(FilePart part, const Limits& limits) {
  part.records.reset();
  FilePump pump({part}, {.limit = 1, .limits = limits},
                std::make_unique<OneRecord>(Parsing::kDetected), nullptr);
  try {
    if (!pump.Fill() || pump.pipeline().message() != KnownMessage::kNone) return std::nullopt;
  } catch (const FileError&) {
    return std::nullopt;  // The read itself will report it.
  }
  const Payload payload = static_cast<OneRecord&>(pump.pipeline().sink()).payload;
  return HasFeatures(payload) ? std::optional(payload) : std::nullopt;
}

}  // namespace

Reading::Reading(const Paths& paths, FileOptions options, ReadJob job)
    : parts_(paths.parts()), options_(std::move(options)), job_(std::move(job)) {
  if (!job_.on_warning) job_.on_warning = WarningListener(options_);
  if (!options_.where.empty())
    job_.required.push_back(ExpressionOf(options_.where, options_.limits));
  const bool is_fed = options_.shuffle || options_.shard.count != 1 || options_.shard.index != 0;
  if (is_fed) paths.RequireOneSplit();
  for (const Warning& warning : paths.warnings()) job_.on_warning(warning);
  if (options_.threads > 1 && !is_fed && options_.skip == 0 && options_.limit == UINT64_MAX) {
    files_.resize(parts_.size());
    workers_.emplace(options_.threads, [this] { return NextTask(); });
  } else {
    pump_.emplace(parts_, options_, job_.make_sink(), job_.on_warning);
  }
}

bool Reading::Fill() {
  if (pump_->Fill()) return true;
  if (std::exchange(is_done_, true)) return false;
  SeenNames(pump_->pipeline()).AddTo(seen_, kinds_seen_);
  files_ = pump_->files();
  CheckNames();
  return false;
}

std::optional<ReadOutput> Reading::Next() {
  if (is_done_) return std::nullopt;
  if (workers_) {
    while (!output_ && workers_->RunNextMessage()) {
    }
    is_done_ = !output_;
    if (is_done_) CheckNames();
    return std::exchange(output_, std::nullopt);
  }
  while (Fill()) {
    if (job_.take) return ReadOutput{job_.take(*pump_)};
  }
  return job_.finish ? std::optional(ReadOutput{job_.finish(*pump_)}) : std::nullopt;
}

const std::string& Reading::path(const ReadOutput& output, size_t file) const {
  return pump_ ? pump_->path(file) : parts_[output.first_file + file].path;
}

// A plain file is cut at records, which a walk along its headers finds. From anything unusual on,
// the rest of the file is one task, whose reader deals with it as it would in the whole file.
std::optional<Workers::Task> Reading::NextTask() {
  if (!rest_ && next_file_ == parts_.size()) return std::nullopt;
  if (!rest_) rest_ = parts_[next_file_++];
  FilePart part = *std::exchange(rest_, std::nullopt);
  std::error_code ignored;
  if (std::filesystem::is_regular_file(part.path, ignored) &&
      options_.compression.value_or(Compression::kNone) == Compression::kNone) {
    FilePart rest = part;
    const uint64_t least = part.start.offset + std::max<uint64_t>(options_.split_bytes, 1);
    rest.start = WalkFrames(part.path, part.start, UINT64_MAX, least);
    const bool has_more =
        rest.start.offset >= least && rest.start.offset < part.end &&
        WalkFrames(part.path, rest.start, rest.start.record + 1).record > rest.start.record;
    const std::optional<Payload> payload =
        has_more && job_.detects_payload ? PayloadOf(part, options_.limits) : std::nullopt;
    if (has_more &&
        (!job_.detects_payload || (payload && payload == PayloadOf(rest, options_.limits)))) {
      part.end = rest.start.offset;
      part.records.reset();
      rest_ = std::move(rest);
    }
  }
  return [this, part, file = next_file_ - 1](const Workers::Send& send) {
    ReadPart(part, file, send);
  };
}

void Reading::ReadPart(const FilePart& part, uint32_t file, const Workers::Send& send) {
  FileOptions options = options_;
  if (options.on_damage) {
    options.on_damage = [&](const std::string& path, const Damage& damage) {
      send([this, path, damage] { options_.on_damage(path, damage); });
    };
  }
  FilePump pump({part}, std::move(options), job_.make_sink(), [&](const Warning& warning) {
    send([this, warning] { job_.on_warning(warning); });
  });
  const auto give = [&](std::shared_ptr<void> value) {
    send([this, value = std::move(value), file] { output_ = {value, file}; });
  };
  while (pump.Fill()) {
    if (job_.take) give(job_.take(pump));
  }
  if (job_.finish) give(job_.finish(pump));
  send([this, file, seen = SeenNames(pump.pipeline()), report = pump.files()[0]] {
    seen.AddTo(seen_, kinds_seen_);
    const uint64_t earlier = files_[file].records;
    files_[file] = report;
    files_[file].records += earlier;
  });
}

void Reading::CheckNames() {
  const auto check = [&](const std::string& name, bool is_allowed, bool is_key = false) {
    if (seen_.empty() || seen_.contains(name)) return;
    const std::optional<std::string> meant =
        NearestName(name, std::vector(seen_.begin(), seen_.end()));
    const std::string fault = StrCat("no record that was read has ", Quoted(name),
                                     meant ? StrCat("; did you mean ", Quoted(*meant), "?") : "");
    if (!is_allowed)
      throw FileError("", Fail(Code::kMismatch, fault,
                               is_key ? "" : " (if that is meant, set allow.unknown_features)")
                              .error());
    if (options_.on_warning) options_.on_warning(fault);
  };
  for (const Expression& expression : job_.required) {
    for (NameId name = 0; name < expression.names.size(); ++name)
      check(expression.names[name],
            options_.allow.unknown_features || AllowsAbsence(expression.root, name));
  }
  for (const std::string& name : job_.keys) check(name, false, true);
  for (const std::string& name : options_.features.value_or(std::vector<std::string>()))
    check(name, true);
  if (options_.where.empty() || kinds_seen_.empty()) return;
  if (const Status status = CheckKindsSeen(job_.required.back(), kinds_seen_); !status.ok())
    throw FileError("", status.error());
}

}  // namespace tensorwire
