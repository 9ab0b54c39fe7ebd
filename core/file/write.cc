#include "tensorwire/file/write.h"

#include <zstd.h>

#include "tensorwire/columns/batch_encoder.h"
#include "tensorwire/dataset/file_names.h"
#include "tensorwire/dataset/shards.h"
#include "tensorwire/file/find.h"
#include "tensorwire/file/publish.h"
#include "tensorwire/record/array_record.h"
#include "tensorwire/record/record_writer.h"

namespace tensorwire {
namespace {

constexpr size_t kFlushSize = 1 << 20;

// The earlier shards that the output replaces. Throws if any file would stay beside it and repeat
// its records.
std::vector<std::string> ReplacedShards(const std::string& path, const WriteOptions& options) {
  Storage& storage = *options.storage;
  std::vector<std::string> copies = CopiesBeside(path, options.shards, FilesBeside(storage, path));
  std::erase_if(copies, [&](const std::string& file) {
    return !storage.Find(file).value_or(Storage::Entry()).size;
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

riegeli::Compress MakeZstdCompressor() {
  const std::shared_ptr<ZSTD_CCtx> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  return [context](Bytes plain, ByteBuffer& out) {
    const size_t most = ZSTD_compressBound(plain.size());
    const size_t size = ZSTD_compressCCtx(context.get(), out.Reserve(most), most, plain.data(),
                                          plain.size(), ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    out.Resize(out.size() + size);
  };
}

}  // namespace

struct FileWriter::State {
  ShardedWriter writer;
  std::vector<std::string> replaced;
  std::shared_ptr<Storage> storage;
  Drafts drafts;
  std::vector<ArrayRecordWriter> array_records;  // For each shard, if that is the format.
  uint64_t records = 0;
  size_t unflushed = 0;
};

FileWriter::FileWriter(const std::string& path, const WriteOptions& options) : path_(path) {
  const bool is_array_record = !options.any_name && IsArrayRecordName(path);
  const Compression compression =
      options.compression.value_or(is_array_record ? Compression::kZstd : CompressionOfName(path));
  const Status name = options.any_name || is_array_record ? Status() : CheckTfRecordName(path);
  if (!name.ok())
    throw FileError(path,
                    InvalidArgument(name.error().message, "; to write it, set any_name").error());
  Require(CheckWrittenCompression(compression, is_array_record), path);
  state_.reset(
      new State{ShardedWriter(compression, {std::max<size_t>(options.shards, 1)}, options.limits),
                ReplacedShards(path, options), options.storage});
  if (options.shards == 0) files_.push_back(path);
  for (size_t i = 0; i < options.shards; ++i) files_.push_back(ShardName(path, i, options.shards));
  const riegeli::Compress compress =
      compression == Compression::kZstd ? MakeZstdCompressor() : nullptr;
  for (const std::string& file : files_) {
    state_->drafts.push_back(options.storage->BeginDraft(file, NewHiddenName()));
    if (is_array_record) state_->array_records.emplace_back(compress);
  }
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
  const bool has_lists = !batch.feature_lists.names.empty();
  const Array records =
      Checked(EncodeBatch(batch, has_lists ? Message::kSequenceExample : Message::kExample), path_);
  for (size_t i = 0; i < records.length; ++i) Write(AsText(records.BytesAt(i)));
}

void FileWriter::WriteFramed(Bytes frames) {
  Checked(state().writer.WriteFramed(frames), path_);
  state_->unflushed += frames.size();
  if (state_->unflushed >= kFlushSize) Flush(false);
}

// If it throws, the state goes with it, so that no later Close can publish a file with a gap.
void FileWriter::Flush(bool last) {
  state().unflushed = 0;
  std::unique_ptr<State> own = std::move(state_);
  for (auto& [shard, bytes] : own->writer.Take(last)) {
    if (!own->array_records.empty()) bytes = own->array_records[shard].Add(bytes.bytes(), last);
    own->drafts[shard]->Append(bytes.bytes());
  }
  if (!last) return void(state_ = std::move(own));
  Publish(*own->storage, own->drafts, own->replaced);
}

void FileWriter::Close() { Flush(true); }

}  // namespace tensorwire
