// The splits of TensorFlow Datasets: which files dataset_info.json gives each, and which records a
// slice such as train[:80%] stands for.

#pragma once

#include "tensorwire/base/json.h"

namespace tensorwire {

struct TfdsSplit {
  std::string name;
  std::vector<std::string> files;  // Relative to the folder.
  std::vector<uint64_t> lengths;   // The records in each file. Old data sets do not give them.
  uint64_t payload_bytes =
      0;  // Of all its records without their frames, or 0 if that is not given.
};

// None if this is another library's file of that name, such as Hugging Face's.
std::vector<TfdsSplit> SplitsIn(const JsonValue& info);

// Protobuf's JSON writes an int64 as a string. Nothing if it is neither that nor a whole number.
std::optional<int64_t> ProtoInteger(const JsonValue& value);

struct SplitSlice {
  enum class Unit : uint8_t { kWhole, kRecords, kPercent, kShards };

  std::string split;
  Unit unit = Unit::kWhole;
  std::optional<double> from;
  std::optional<double> to;
};

// `train`, `train[:100]`, `train[10%:20%]`, `train[2shard]`, or a sum such as `train+test`.
Result<std::vector<SplitSlice>> ParseSlices(std::string_view text);

// From the first up to the second, counted through shards of these lengths, and rounded as TFDS
// rounds.
Result<std::pair<uint64_t, uint64_t>> RecordsOf(const SplitSlice& slice,
                                                std::span<const uint64_t> lengths);

}  // namespace tensorwire
