// One whole read: the checks of its files and of the names that it mentions, and its outputs in
// order. It goes one of three ways:
//
//   one thread   one FilePump
//   by parts     a FilePump for each part of the files that a thread takes (part_splitter.h)
//   by batches   one FilePump finds the records, and the threads take turns to decode them
//
// The last is for whole batches whose records cannot be found by their headers alone.

#pragma once

#include <map>

#include "tensorwire/file/file_pump.h"
#include "tensorwire/file/name_check.h"
#include "tensorwire/file/part_splitter.h"
#include "tensorwire/file/workers.h"

namespace tensorwire {

struct ReadJob {
  // These three may be called on any thread. `take` is called whenever the sink has new records,
  // and `finish` after a sink's last. Either may be empty.
  std::function<std::unique_ptr<Sink>()> make_sink;
  std::function<std::shared_ptr<void>(Sink&)> take;
  std::function<std::shared_ptr<void>(Sink&)> finish;
  // If the sink is full at just so many records, every batch but the last is to have as many.
  std::optional<size_t> batch_rows;
  std::vector<Expression> required;  // More expressions whose names some record must have.
  std::vector<std::string> keys;     // Names that some record must have, whatever is allowed.
  bool detects_payload = false;
  OnWarning on_warning;  // In place of the options' own listener.
  uint64_t restart_spacing = 0;
};

inline std::optional<size_t> WholeBatchRows(const FileOptions& options) {
  const auto [rows, bytes] = options.batch_size;
  return bytes == SIZE_MAX ? std::optional(std::max<size_t>(rows, 1)) : std::nullopt;
}

struct ReadOutput {
  template <typename T>
  T& as() const {
    return *static_cast<T*>(value.get());
  }

  std::shared_ptr<void> value;
  uint32_t first_file = 0;  // The files of the Places in it count from this one.
};

class Reading {
 public:
  Reading(const Paths& paths, FileOptions options, ReadJob job);

  // Nothing after the last.
  std::optional<ReadOutput> Next();
  // On one thread, this moves to the sink's next records in place of Next, and pump() has them.
  bool Fill();
  FilePump& pump() { return *pump_; }

  const std::string& path(const ReadOutput& output, size_t file) const;
  // After the last output, how each file that was begun has turned out.
  const std::vector<ReportedFile>& files() const { return files_; }

 private:
  // These run on a worker, and hand all that they learn to the thread that calls Next.
  std::optional<Workers::Task> NextParts();
  void ReadParts(const PartSplitter::Cut& cut, const Workers::Send& send);
  std::optional<Workers::Task> NextBatches();
  std::unique_ptr<FilePump> PumpForWorker(const std::vector<FilePart>& parts,
                                          std::shared_ptr<Pipeline> pipeline,
                                          const Workers::Send& send);
  std::shared_ptr<Pipeline> DecodingPipeline(const FileOptions& options);
  Workers::Message Giving(std::shared_ptr<void> value, uint32_t first_file);

  void End();

  std::vector<FilePart> parts_;
  FileOptions options_;
  ReadJob job_;
  std::vector<ReportedFile> files_;
  SeenNames seen_;
  std::optional<ReadOutput> output_;
  bool is_done_ = false;
  std::unique_ptr<FilePump> pump_;
  std::optional<PartSplitter> splitter_;
  std::mutex mutex_;  // For the next.
  std::map<std::thread::id, std::shared_ptr<Pipeline>> pipelines_;
  std::vector<Workers::Message> unsent_;  // What pump_ has had to say on a worker.
  Workers workers_;                       // Last, so that they stop before the rest goes.
};

}  // namespace tensorwire
