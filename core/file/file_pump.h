// The read loop of this folder: bytes from files, through a pipeline, into a sink.

#pragma once

#include "tensorwire/file/error.h"
#include "tensorwire/file/options.h"
#include "tensorwire/file/paths.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/record/record_pump.h"
#include "tensorwire/stats/report.h"

namespace tensorwire {

using OnWarning = std::function<void(const Warning&)>;

// Passes each warning on to `on_warning`, or throws it if it needs an allowance that was not given.
OnWarning WarningListener(const FileOptions& options);

// The same options for an earlier pass over the data, which leaves it to the last one to speak.
FileOptions Quiet(FileOptions options);

// What the options and TFDS's metadata say of the features, in the byte order of their names.
// Metadata that cannot be read is left out, with a warning.
std::vector<DeclaredTensor> DeclaredFor(const Paths& paths, const FileOptions& options);

// Throws if it has a mistake.
Expression ExpressionOf(const std::string& text, const Limits& limits);

std::shared_ptr<Pipeline> PipelineFor(const FileOptions& options, std::unique_ptr<Sink> sink);

class FilePump {
 public:
  // With `shuffle` or `shard` it reads the parts in another order, or only some of them.
  FilePump(const std::vector<FilePart>& parts, const FileOptions& options,
           std::unique_ptr<Sink> sink, OnWarning on_warning, uint64_t restart_spacing = 0)
      : FilePump(parts, options, PipelineFor(options, std::move(sink)), std::move(on_warning),
                 restart_spacing) {}
  // With a pipeline that earlier pumps may have used.
  FilePump(const std::vector<FilePart>& parts, FileOptions options,
           std::shared_ptr<Pipeline> pipeline, OnWarning on_warning, uint64_t restart_spacing = 0);

  // Goes on until the sink is full or has the last record. Returns whether it took any. A failure
  // is thrown once the records before it have been returned.
  bool Fill();

  Pipeline& pipeline() { return *pipeline_; }
  Sink& sink() { return pipeline_->sink(); }
  // These three go by the `file` of a record's Place, and have the files that have been begun.
  const std::string& path(size_t file) const { return parts_[file].path; }
  const std::vector<ReportedFile>& files() const { return files_; }
  const std::vector<RestartPoint>& restart_points(size_t file) const {
    return restart_points_[file];
  }

 private:
  void Run();
  void BeginFile();
  void Feed();
  void NoteProgress();

  FileOptions options_;
  OnWarning on_warning_;
  std::vector<FileTurn> turns_;
  std::vector<FilePart> parts_;  // By turns_.
  std::shared_ptr<Pipeline> pipeline_;
  RecordPump pump_;
  std::vector<ReportedFile> files_;
  std::vector<std::vector<RestartPoint>> restart_points_;
  std::unique_ptr<InputFile> file_;
  uint64_t offset_ = 0;
  uint64_t delivered_before_ = 0;
  bool is_damaged_ = false;
  bool is_done_ = false;
  std::exception_ptr failure_;
};

// Stops the pump at each record, which then stays where the reader has it.
struct OneRecord : Sink {
  explicit OneRecord(Parsing needed = Parsing::kNone) : parsing(needed) {}
  static const Record& Of(FilePump& pump) { return static_cast<OneRecord&>(pump.sink()).record; }

  Parsing Prepare(ParseOptions& /*options*/) const override { return parsing; }
  Status Add(const Record& next, Payload found) override {
    record = next;
    payload = found;
    return {};
  }
  bool Full() const override { return true; }

  Parsing parsing;
  Record record;
  Payload payload = Payload::kExample;
};

}  // namespace tensorwire
