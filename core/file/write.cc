#include "tensorwire/file/write.h"

#include <deque>

#include "tensorwire/columns/batch_encoder.h"
#include "tensorwire/dataset/file_names.h"
#include "tensorwire/dataset/shards.h"
#include "tensorwire/file/disk.h"
#include "tensorwire/file/staged_file.h"
#include "tensorwire/record/record_writer.h"

namespace tensorwire {
namespace {

constexpr size_t kFlushSize = 1 << 20;

// The earlier shards that the output replaces. Throws if any file would stay beside it and repeat
// its records.
std::vector<std::string> ReplacedShards(const std::string& path, const WriteOptions& options) {
  std::vector<std::string> copies = CopiesBeside(path, options.shards, FilesBeside(path));
  std::error_code ignored;
  std::erase_if(copies, [&](const std::string& file) {
    return !std::filesystem::is_regular_file(file, ignored);
  });
  Replacement replacement = ReplacementOf(path, copies, options.overwrite);
  if (replacement.staying && !options.allow.doubled_files) {
    std::string& message = replacement.staying->message;
    // Here the command's flag is a member of the options.
    if (const size_t flag = message.rfind("; --overwrite"); flag != std::string::npos)
      message.erase(flag + 2, 2);
    throw FileError(path, Fail(Code::kMismatch, message).error());
  }
  return std::move(replacement.replaced);
}

}  // namespace

struct FileWriter::State {
  ShardedWriter writer;
  std::vector<std::string> replaced;
  std::deque<StagedFile> files;
  uint64_t records = 0;
  size_t unflushed = 0;
};

FileWriter::FileWriter(const std::string& path, const WriteOptions& options) : path_(path) {
  const Compression compression = options.compression.value_or(CompressionOfName(path));
  if (const Status name = options.any_name ? Status() : CheckTfRecordName(path); !name.ok())
    throw FileError(path,
                    InvalidArgument(name.error().message, "; to write it, set any_name").error());
  if (compression >= Compression::kSnappy)
    throw FileError(path, InvalidArgument("Snappy and zstd are only read").error());
  state_.reset(
      new State{ShardedWriter(compression, {std::max<size_t>(options.shards, 1)}, options.limits),
                ReplacedShards(path, options)});
  if (options.shards == 0) state_->files.emplace_back(path);
  for (size_t i = 0; i < options.shards; ++i)
    state_->files.emplace_back(ShardName(path, i, options.shards));
}

FileWriter::FileWriter(FileWriter&&) noexcept = default;
FileWriter& FileWriter::operator=(FileWriter&&) noexcept = default;
FileWriter::~FileWriter() = default;

FileWriter::State& FileWriter::state() {
  if (state_) return *state_;
  throw FileError(path_, InvalidArgument("the writer has been closed, or has failed").error());
}

void FileWriter::Write(std::string_view payload) {
  if (Status status = state().writer.Write(AsBytes(payload)); !status.ok())
    throw FileError(path_, std::move(status).WithRecord(state_->records).error());
  ++state_->records;
  state_->unflushed += payload.size() + 1;
  if (state_->unflushed >= kFlushSize) Flush(false);
}

void FileWriter::Write(const Batch& batch) {
  const Result<Array> records = EncodeBatch(
      batch, batch.feature_lists.names.empty() ? Message::kExample : Message::kSequenceExample);
  if (!records.ok()) throw FileError(path_, records.error());
  for (size_t i = 0; i < records->length; ++i) Write(AsText(records->BytesAt(i)));
}

// If it throws, the state goes with it, so that no later Close can publish a file with a gap.
void FileWriter::Flush(bool last) {
  state().unflushed = 0;
  std::unique_ptr<State> own = std::move(state_);
  for (const auto& [shard, bytes] : own->writer.Take(last)) own->files[shard].Append(bytes.bytes());
  if (!last) return void(state_ = std::move(own));
  StagedFile::PublishAll(own->files, own->replaced);
}

void FileWriter::Close() { Flush(true); }

}  // namespace tensorwire
