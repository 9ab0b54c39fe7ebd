#include "tensorwire/file/file_pump.h"

#include <algorithm>

namespace tensorwire {
namespace {

std::vector<FileTurn> TurnsOf(size_t files, const FileOptions& options) {
  return Checked(ReadOrder(
      files, options.shuffle ? std::optional(options.shuffle->seed) : std::nullopt, options.shard));
}

// A part of a compressed file comes alone, and knows its compression.
ReadOptions ReadOptionsOf(const std::vector<FilePart>& parts, const FileOptions& options,
                          uint64_t restart_spacing) {
  const bool is_known = parts.size() == 1 && parts[0].compression;
  return {is_known ? parts[0].compression : options.compression, options.on_damage != nullptr,
          options.limits, restart_spacing};
}

}  // namespace

OnWarning WarningListener(const FileOptions& options) {
  return [allow = options.allow, listener = options.on_warning](const Warning& warning) {
    const bool is_missing =
        warning.code == Warning::kMissingShards || warning.code == Warning::kShardLength;
    if (is_missing ? !allow.missing_shards
                   : warning.code == Warning::kDoubledFiles && !allow.doubled_files) {
      throw FileError("", Fail(Code::kMismatch, warning.message, " (if that is meant, set allow.",
                               is_missing ? "missing_shards" : "doubled_files", ")")
                              .error());
    }
    if (listener) listener(warning.message);
  };
}

Expression ExpressionOf(const std::string& text, const Limits& limits) {
  return Checked(ParseExpression(text, limits));
}

FileOptions Quiet(FileOptions options) {
  if (options.on_damage) options.on_damage = [](const std::string&, const Damage&) {};
  options.on_warning = nullptr;
  return options;
}

std::vector<DeclaredTensor> DeclaredFor(const Paths& paths, const FileOptions& options) {
  std::vector<DeclaredTensor> all = options.declared;
  try {
    for (DeclaredTensor& one : paths.Declared()) {
      if (std::ranges::count(options.declared, one.name, &DeclaredTensor::name) == 0)
        all.push_back(std::move(one));
    }
  } catch (const FileError& error) {
    if (options.on_warning)
      options.on_warning(
          StrCat(error.what(), ", so no shapes or class names are taken from TFDS's metadata"));
  }
  std::ranges::sort(all, {}, &DeclaredTensor::name);
  return all;
}

std::shared_ptr<Pipeline> PipelineFor(const FileOptions& options, std::unique_ptr<Sink> sink) {
  PipelineOptions own = {.features = options.features, .limits = options.limits};
  if (!options.where.empty()) own.where = ExpressionOf(options.where, options.limits);
  return std::make_shared<Pipeline>(std::move(own), std::move(sink));
}

FilePump::FilePump(const std::vector<FilePart>& parts, FileOptions options,
                   std::shared_ptr<Pipeline> pipeline, OnWarning on_warning,
                   uint64_t restart_spacing)
    : options_(std::move(options)),
      on_warning_(std::move(on_warning)),
      turns_(TurnsOf(parts.size(), options_)),
      pipeline_(std::move(pipeline)),
      pump_(ReadOptionsOf(parts, options_, restart_spacing), {options_.skip, options_.limit},
            *pipeline_) {
  for (const FileTurn& turn : turns_) parts_.push_back(parts[turn.file]);
  if (options_.shuffle)
    pump_.Shuffle(ShuffleBufferFor(options_.shuffle->seed, options_.shuffle->buffer));
}

bool FilePump::Fill() {
  const uint64_t before = pump_.delivered();
  try {
    if (!is_done_ && !failure_) Run();
  } catch (const FileError&) {
    failure_ = std::current_exception();
  }
  if (pump_.delivered() > before) return true;
  if (failure_) std::rethrow_exception(failure_);
  return false;
}

void FilePump::Run() {
  while (file_ || files_.size() < parts_.size()) {
    if (!file_) BeginFile();
    const FilePart& part = parts_[files_.size() - 1];
    const Result<PumpEvent> event = pump_.Run();
    if (!event.ok())
      throw FileError(event.error().file ? path(*event.error().file) : part.path, event.error());
    if (*event == PumpEvent::kFull) return;
    NoteProgress();
    if (*event == PumpEvent::kLimitReached) break;
    if (*event == PumpEvent::kNeedInput) Feed();
    if (*event == PumpEvent::kDamage) {
      is_damaged_ |= pump_.damage().code != Code::kMalformed;
      options_.on_damage(path(pump_.damaged_file()), pump_.damage());
    }
    if (*event != PumpEvent::kEndOfFile) continue;
    file_.reset();
    const uint64_t records = pump_.reader().next_number();
    if (!is_damaged_ && part.records.value_or(records) != records)
      on_warning_(WrongLength(part.path, records, *part.records));
  }
  is_done_ = true;
}

void FilePump::BeginFile() {
  const FileTurn& turn = turns_[files_.size()];
  const FilePart& part = parts_[files_.size()];
  const bool is_compressed = part.is_compressed();
  offset_ = is_compressed ? part.restart.stored_offset : part.start.offset;
  file_ = part.Open(part.compression ? Storage::Access::kRandom : Storage::Access::kInOrder);
  delivered_before_ = pump_.delivered();
  is_damaged_ = false;
  files_.push_back({part.path});
  restart_points_.emplace_back();
  pump_.BeginFile(part.start);
  if (is_compressed) {
    pump_.reader().RestartAt(part.restart);
    pump_.reader().StopAt(part.end);
  }
  pump_.TakeShare(turn.remainder, turn.divisor);
  if (files_.size() == parts_.size()) pump_.MarkLastFile();
}

void FilePump::Feed() {
  if (options_.poll) options_.poll();
  const FilePart& part = parts_[files_.size() - 1];
  const size_t wanted =
      std::min<uint64_t>(256 << 10, part.is_compressed() ? UINT64_MAX : part.end - offset_);
  const size_t size = file_->Read(offset_, pump_.reader().Reserve(wanted), wanted);
  offset_ += size;
  size > 0 ? pump_.reader().Commit(size) : pump_.reader().Close();
}

void FilePump::NoteProgress() {
  ReportedFile& file = files_.back();
  file.compression = pump_.reader().compression().value_or(Compression::kNone);
  file.records = pump_.delivered() - delivered_before_;
  file.message = pipeline_->message();
  for (RestartPoint& point : pump_.reader().TakeRestartPoints())
    restart_points_.back().push_back(std::move(point));
}

}  // namespace tensorwire
