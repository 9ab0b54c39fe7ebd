// One whole read: the checks of its files and of the names that it mentions, and its outputs in
// order, from one FilePump or from one for each part that a thread takes.

#pragma once

#include <set>

#include "tensorwire/file/file_pump.h"
#include "tensorwire/file/workers.h"

namespace tensorwire {

struct ReadJob {
  // These three may be called on any thread. `take` is called whenever the sink has new records,
  // and `finish` after a pump's last. Either may be empty.
  std::function<std::unique_ptr<Sink>()> make_sink;
  std::function<std::shared_ptr<void>(FilePump&)> take;
  std::function<std::shared_ptr<void>(FilePump&)> finish;
  std::vector<Expression> required;  // More expressions whose names some record must have.
  std::vector<std::string> keys;     // Names that some record must have, whatever is allowed.
  bool detects_payload = false;
  OnWarning on_warning;  // In place of the options' own listener.
};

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
  // Runs on a worker, and hands all that it learns to the thread that calls Next.
  void ReadPart(const FilePart& part, uint32_t file, const Workers::Send& send);
  std::optional<Workers::Task> NextTask();
  void CheckNames();

  std::vector<FilePart> parts_;
  FileOptions options_;
  ReadJob job_;
  std::vector<ReportedFile> files_;
  std::set<std::string> seen_;
  std::vector<uint8_t> kinds_seen_;
  std::optional<ReadOutput> output_;
  bool is_done_ = false;
  std::optional<FilePump> pump_;
  // What is left of the part that tasks are being cut from.
  uint32_t next_file_ = 0;
  std::optional<FilePart> rest_;
  std::optional<Workers> workers_;  // Last, so that they stop before the rest goes.
};

}  // namespace tensorwire
