// What reading a TFRecord file yields: records, and stretches that were lost.

#pragma once

#include <string>

#include "tensorwire/base/record_sink.h"

namespace tensorwire {

// How records are stored: TFRecord under one of these compressions, or ArrayRecord, which has its
// own. A RecordWriter compresses only with gzip and zlib.
enum class Compression : uint8_t { kNone, kGzip, kZlib, kSnappy, kZstd, kArrayRecord };

// Each takes one record number, so numbers stay exact while each lost stretch was one record.
struct Damage {
  Code code = Code::kCorrupt;
  std::string reason;
  uint64_t record = 0;
  uint64_t begin = 0;
  uint64_t end = 0;  // Equal to `begin` where the extent cannot be known, or was not looked for.
};

enum class ReadEvent : uint8_t { kRecord, kDamage, kNeedInput, kEnd };

}  // namespace tensorwire
