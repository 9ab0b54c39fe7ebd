// Feeds the records of a series of files to a sink, and hands control back only when the caller has
// something to do: supply input, take a batch, or note damage.

#pragma once

#include <vector>

#include "tensorwire/record/record_queue.h"
#include "tensorwire/record/record_reader.h"
#include "tensorwire/record/shuffle_buffer.h"

namespace tensorwire {

// Which records reach the sink, counted across all files among the intact ones that it keeps.
struct RecordWindow {
  uint64_t skip = 0;
  uint64_t limit = UINT64_MAX;
  uint64_t step = 1;  // Only one in so many does.
  // In the first file, records and damage with lower numbers have been dealt with, and are ignored.
  uint64_t resume_at = 0;
};

enum class PumpEvent : uint8_t { kNeedInput, kFull, kDamage, kEndOfFile, kLimitReached };

class RecordPump {
 public:
  // The sink must outlive the pump.
  RecordPump(const ReadOptions& options, RecordWindow window, RecordSink& sink)
      : options_(options), window_(window), sink_(sink) {}

  // Call before each file. Its bytes go to reader().
  void BeginFile(Place start = {});
  RecordReader& reader() { return *reader_; }
  // Or call this after BeginFile, and give it the file's records themselves.
  RecordQueue& queue() { return queue_ ? *queue_ : queue_.emplace(); }

  // Call it before the first file. Records are then shuffled before they are filtered or skipped,
  // and those that are held at the end of a file wait for the next, unless it was the last.
  void Shuffle(const ShuffleOptions& options) { shuffle_.emplace(options); }
  // These two are about the current file.
  void MarkLastFile() { is_last_file_ = true; }
  // Takes only the records whose numbers leave this remainder.
  void TakeShare(uint64_t remainder, uint64_t divisor) { share_ = {remainder, divisor}; }

  // With skip_damage, damage and records that the sink finds malformed are kDamage events.
  // Otherwise they are failures, as any other refusal by the sink is. A failure has its Place.
  Result<PumpEvent> Run();
  const Damage& damage() const { return damage_; }
  // With shuffling, a malformed record may be of an earlier file than the current one.
  uint32_t damaged_file() const { return damaged_file_; }
  // How many records the sink has taken.
  uint64_t delivered() const { return delivered_; }
  // The number, in the current file, of the first record that has not been dealt with.
  uint64_t next_record() const { return next_record_; }

 private:
  struct HeldRecord {
    Buffer payload;
    Place place;
  };

  ReadEvent Read();
  ReadEvent Next();
  ReadEvent NextToFeed();
  Result<PumpEvent> OnRefusal(Status refusal);
  Result<PumpEvent> OnDamage(Damage damage, uint32_t file);

  ReadOptions options_;
  RecordWindow window_;
  RecordSink& sink_;
  std::optional<RecordReader> reader_;
  std::optional<RecordQueue> queue_;
  uint32_t files_ = 0;
  uint64_t delivered_ = 0;
  uint64_t next_record_ = 0;

  // Records that the sink has previewed, and the event that cut the preview short.
  bool previewing_ = false;
  std::vector<HeldRecord> held_;
  size_t next_held_ = 0;
  std::optional<ReadEvent> held_event_;

  std::optional<ShuffleBuffer> shuffle_;
  std::pair<uint64_t, uint64_t> share_ = {0, 1};
  bool is_last_file_ = false;
  bool is_draining_ = false;

  Record record_;
  Damage damage_;
  uint32_t damaged_file_ = 0;
};

}  // namespace tensorwire
