// Reads one TFRecord file, plain or compressed, or an ArrayRecord file, from bytes that are pushed
// in.
//
//   for (;;) switch (reader.Next()) {
//     case ReadEvent::kNeedInput: more ? reader.Push(chunk) : reader.Close(); break;
//     case ReadEvent::kRecord:    Use(reader.record()); break;
//     case ReadEvent::kDamage:    Report(reader.damage()); break;
//     case ReadEvent::kEnd:       return;
//   }
//
// It holds one chunk and one record, and a record lasts until the next call that is not const.

#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tensorwire/base/limits.h"
#include "tensorwire/record/decompressor.h"
#include "tensorwire/record/frame_reader.h"

namespace tensorwire {

struct ReadOptions {
  std::optional<Compression> compression;  // By default, found from the content.
  bool skip_damage = false;                // Otherwise reading ends at the first damage.
  Limits limits;
  uint64_t restart_spacing =
      0;  // If not 0, a RestartPoint is kept after about so many plain bytes.
};

// A place inside a compressed file from which it can be decompressed, without what comes before.
struct RestartPoint {
  uint64_t stored_offset = 0;
  uint64_t plain_offset = 0;
  Buffer state;
};

class RecordReader {
 public:
  // `start` is where in its file the input begins, if that is at a later record of a plain file.
  explicit RecordReader(const ReadOptions& options = {}, Place start = {});

  // For a reader that was given its compression, and a `start` at or after this point of the same
  // file. The input then begins at the point's stored offset. Records are checked as always, but
  // not the checksum of the stream that the point is in.
  void RestartAt(const RestartPoint& point);
  // In a compressed file, the records end at this uncompressed offset, which is one of theirs.
  void StopAt(uint64_t offset) { end_ = offset; }
  // Those since the last call.
  std::vector<RestartPoint> TakeRestartPoints() { return std::exchange(restart_points_, {}); }

  void Push(Bytes chunk);
  // Push without the copy: write up to `size` bytes at the address, then commit as many.
  uint8_t* Reserve(size_t size);
  void Commit(size_t size);
  // No more input follows.
  void Close();

  ReadEvent Next();
  const Record& record() const { return frames_.record(); }
  const Damage& damage() const { return damage_; }

  // Known from the first event other than kNeedInput.
  std::optional<Compression> compression() const { return compression_; }
  // How many uncompressed bytes the events so far cover.
  uint64_t offset() const { return frames_.offset(); }
  // The number that the next record will have.
  uint64_t next_number() const { return frames_.next_number(); }

 private:
  ByteBuffer& Input();
  void Begin(Compression compression);
  bool Decompress();
  void KeepRestartPoint();
  ReadEvent OnFrameDamage();
  ReadEvent CheckSearch();
  ReadEvent ReportStreamFault(uint64_t begin, uint64_t record);

  FrameReader frames_;
  uint64_t max_record_bytes_;
  bool skip_damage_;
  std::optional<Compression> compression_;
  std::unique_ptr<Decompressor> codec_;
  ByteBuffer raw_;  // Input that is compressed, or not yet known to be plain.
  size_t raw_read_ = 0;
  uint64_t raw_offset_ = 0;  // Of raw_'s first byte.
  uint64_t restart_spacing_;
  uint64_t next_restart_;
  std::vector<RestartPoint> restart_points_;
  uint64_t to_pass_over_ = 0;  // Plain bytes between a restart point and the start.
  uint64_t end_ = UINT64_MAX;
  Status stream_fault_;  // Waits until the records before it are out.
  bool closed_ = false;
  bool stopped_ = false;
  bool checking_search_ = false;
  Damage damage_;
};

}  // namespace tensorwire
