// Writing TFRecord files, or under a name that ends in .array_record, ArrayRecord:
//
//   FileWriter writer("train.tfrecord.gz");
//   writer.Write(ExampleBuilder().Int64s("label", {3}).Strings("text", {"a fox"}));
//   writer.Close();

#pragma once

#include "tensorwire/base/limits.h"
#include "tensorwire/columns/batch.h"
#include "tensorwire/file/error.h"
#include "tensorwire/file/example_builder.h"
#include "tensorwire/file/options.h"
#include "tensorwire/file/storage.h"

namespace tensorwire {

struct WriteOptions {
  // By default gzip for a path that ends in .gz, zlib for .zz, .zlib or .deflate, and else none.
  // ArrayRecord takes zstd, which is its default, or none.
  std::optional<Compression> compression;
  // If not 0, records are dealt out in turn to so many files, named PATH-00000-of-00004 and so on.
  size_t shards = 0;
  Limits limits;
  // Replaces a shard set of another count that has the same name, which is otherwise an error.
  bool overwrite = false;
  // Writes TFRecord even under the name of another format, which is otherwise an error.
  bool any_name = false;
  Allow allow;
  std::shared_ptr<Storage> storage = Disk();
};

// Nothing appears under the path, and an earlier file stays as it was, until Close. A writer that
// is destroyed before that, as by an exception, leaves nothing behind. Failures are FileErrors.
class FileWriter {
 public:
  explicit FileWriter(const std::string& path, const WriteOptions& options = {});
  FileWriter(FileWriter&&) noexcept;
  FileWriter& operator=(FileWriter&&) noexcept;
  ~FileWriter();

  void Write(std::string_view payload);
  void Write(const ExampleBuilder& example) { Write(example.Serialize()); }
  // A record for each row.
  void Write(const Batch& batch);
  // Whole frames, which are trusted.
  void WriteFramed(Bytes frames);
  // The file appears whole. Shards appear together once the disk has all of them, or not at all.
  void Close();
  // Their names, as they will appear.
  const std::vector<std::string>& files() const { return files_; }

 private:
  struct State;

  State& state();
  void Flush(bool last);

  std::string path_;
  std::vector<std::string> files_;
  std::unique_ptr<State> state_;  // Null once it is closed, or has failed.
};

}  // namespace tensorwire
