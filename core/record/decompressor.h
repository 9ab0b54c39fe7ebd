// What every codec does for a reader: streaming decompression that goes on after damage.

#pragma once

#include <optional>

#include "tensorwire/base/buffer.h"
#include "tensorwire/base/status.h"

namespace tensorwire {

class Decompressor {
 public:
  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  // Appends about `wanted` bytes to `out`, fewer only if it needs more input, and moves `input`
  // past what it is done with. `last` says that nothing follows `input`. On failure `out` has all
  // that came before the fault, and later calls go on from the next place at which the format
  // starts afresh, if there is one.
  virtual Status Decompress(Bytes& input, bool last, size_t wanted, ByteBuffer& out) = 0;

  // While this is on, Decompress may return early, at a place where SaveState succeeds.
  void SeekRestart(bool on) { seeks_restart_ = on; }
  // What another of its kind needs to go on from here, if the format allows that here.
  virtual std::optional<Buffer> SaveState() const = 0;
  // Call it first, with what SaveState gave and where in the file that was.
  virtual void RestoreState(uint64_t stored_offset, Bytes state) = 0;

  uint64_t produced() const { return produced_; }
  // How much of all its output has passed every check that the format has.
  uint64_t checked() const { return checked_; }
  // How many records the last fault cost, if the format says.
  uint64_t lost_records() const { return lost_records_; }

 protected:
  uint64_t lost_records_ = 0;
  uint64_t produced_ = 0;
  uint64_t checked_ = 0;
  bool seeks_restart_ = false;
};

}  // namespace tensorwire
