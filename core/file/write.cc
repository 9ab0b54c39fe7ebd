#include "tensorwire/file/write.h"

#include <cctype>
#include <deque>

#include "tensorwire/columns/batch_encoder.h"
#include "tensorwire/file/paths.h"
#include "tensorwire/file/staged_file.h"
#include "tensorwire/record/record_writer.h"

namespace tensorwire {
namespace {

constexpr size_t kFlushSize = 1 << 20;

Compression CompressionOf(const std::string& path) {
  std::string ending = std::filesystem::path(path).extension().string();
  for (char& letter : ending)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const auto is = [&](std::string_view one) { return ending == one; };
  return is(".gz")                                    ? Compression::kGzip
         : is(".zz") || is(".zlib") || is(".deflate") ? Compression::kZlib
                                                      : Compression::kNone;
}

}  // namespace

struct FileWriter::State {
  ShardedWriter writer;
  std::deque<StagedFile> files;
  uint64_t records = 0;
  size_t unflushed = 0;
};

FileWriter::FileWriter(const std::string& path, const WriteOptions& options) : path_(path) {
  const Compression compression = options.compression.value_or(CompressionOf(path));
  if (compression == Compression::kSnappy)
    throw FileError(path, InvalidArgument("Snappy is only read").error());
  state_.reset(
      new State{ShardedWriter(compression, {std::max<size_t>(options.shards, 1)}, options.limits)});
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
  for (StagedFile& file : own->files) file.Sync();
  for (StagedFile& file : own->files) file.Publish();
}

void FileWriter::Close() { Flush(true); }

}  // namespace tensorwire
