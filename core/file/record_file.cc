#include "tensorwire/file/record_file.h"

#include "tensorwire/file/file_index.h"

namespace tensorwire {

struct RecordFile::State {
  uint64_t size;
  RecordCursor cursor;
  ExampleParser parser;
  ExampleRef example;
};

RecordFile::RecordFile(const Paths& paths, const FileOptions& options) {
  if (options.shard.count > 1)
    Require(InvalidArgument("a RecordFile has every record, and takes no `shard`"));
  const auto index = std::make_shared<const FileIndex>(paths, options);
  state_.reset(
      new State{index->size(), RecordCursor(index), ExampleParser({.limits = options.limits})});
}

RecordFile::RecordFile(RecordFile&&) noexcept = default;
RecordFile& RecordFile::operator=(RecordFile&&) noexcept = default;
RecordFile::~RecordFile() = default;

uint64_t RecordFile::size() const { return state_->size; }

std::string_view RecordFile::Get(uint64_t index) {
  return AsText(state_->cursor.Read(index).payload);
}

const ExampleRef& RecordFile::Example(uint64_t index) {
  const Record record = state_->cursor.Read(index);
  const std::string& path = state_->cursor.path(record.place);
  if (Status status = state_->parser.Parse(record.payload); !status.ok())
    Require(std::move(status).WithPlace(record.place), path);
  state_->example.PointAt(state_->parser, record, path);
  return state_->example;
}

}  // namespace tensorwire
