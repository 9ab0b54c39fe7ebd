#pragma once

#include <functional>
#include <vector>

#include "tensorwire/base/limits.h"
#include "tensorwire/dataset/random.h"
#include "tensorwire/detect/declared_tensor.h"
#include "tensorwire/record/record.h"

namespace tensorwire {

// Says that what would otherwise be an error is meant, as `--allow` does.
struct Allow {
  bool missing_shards = false;
  bool doubled_files = false;
  bool unknown_features = false;
};

struct Shuffle {
  // The same seed gives the same order, in any host, so give each epoch its own.
  uint64_t seed = 0;
  // How many records are held to draw from. By default 10,000, or fewer if those take 256 MiB.
  std::optional<uint64_t> buffer;
};

struct FileOptions {
  // Keeps the records for which this expression holds, such as "fare > 40" (docs/expressions.md).
  std::string where;
  // The features and feature lists to decode. By default, all.
  std::optional<std::vector<std::string>> features;
  // Of the records that are intact and are kept.
  uint64_t skip = 0;
  uint64_t limit = UINT64_MAX;
  BatchSize batch_size;
  // By default it is found from each file's content.
  std::optional<Compression> compression;
  Limits limits;
  // With this, damage is reported here and skipped. Without, it is thrown.
  std::function<void(const std::string& path, const Damage& damage)> on_damage;
  // Is told of what is harmless or allowed, such as a file that was skipped.
  std::function<void(const std::string& message)> on_warning;
  Allow allow;
  // Reads the files in a random order, through a buffer from which records are drawn at random.
  std::optional<Shuffle> shuffle;
  // Reads one worker's share.
  Share shard;
  // For batches and reports of files on the disk. They give the same records in the same order.
  // Unless `batch_size.bytes` is SIZE_MAX, a batch ends with each thread's part of the data, and
  // there is one thread with `skip`, `limit`, `shuffle` or `shard`.
  size_t threads = 1;
  uint64_t split_bytes = 4 << 20;  // About how much of a plain file a thread takes at a time.
  // As `--raw` and `--sparse` give them. They go before what TFDS's metadata says.
  std::vector<DeclaredTensor> declared;
  // Is called often, on the calling thread. It may throw to end a long job.
  std::function<void()> poll;
};

}  // namespace tensorwire
