#include "tensorwire/file/record_file.h"

#include <algorithm>

#include "tensorwire/dataset/record_index.h"
#include "tensorwire/file/file_pump.h"

namespace tensorwire {
namespace {

// In plain bytes. A point takes 32 kB.
constexpr uint64_t kRestartSpacing = 8 << 20;

// The last of some items, of which the first is one, for which `holds` does.
template <typename T, typename Test>
const T& LastWhere(const std::vector<T>& items, Test holds) {
  return *(std::partition_point(items.begin(), items.end(), holds) - 1);
}

}  // namespace

struct RecordFile::State {
  struct Block : FrameBlock {
    uint64_t index;  // That of its first record, among the intact ones of all the files.
  };
  struct File {
    std::string path;
    Compression compression;
    std::vector<RestartPoint> restart_points;
  };

  const Record& Read(uint64_t index);
  void Seek(const Block& block);

  FileOptions options;
  std::vector<File> files;
  std::vector<Block> blocks;
  uint64_t size = 0;
  // It reads on through one block of a plain file, or through the rest of a compressed file.
  std::optional<FilePump> cursor;
  const Block* cursor_block = nullptr;
  uint64_t cursor_index = 0;  // Of its next record.
  ExampleParser parser;
  ExampleRef example;
};

RecordFile::RecordFile(const Paths& paths, const FileOptions& options)
    : state_(new State{.options = {.compression = options.compression,
                                   .limits = options.limits,
                                   .on_damage = options.on_damage},
                       .parser = ExampleParser({.limits = options.limits})}) {
  if (!options.where.empty() || options.shard.count > 1)
    throw FileError(
        "",
        InvalidArgument("a RecordFile has every record, and takes no `where` or `shard`").error());
  const OnWarning on_warning = WarningListener(options);
  for (const Warning& warning : paths.warnings()) on_warning(warning);
  FilePump pump(paths.parts(), state_->options, std::make_unique<RecordIndexer>(), on_warning,
                kRestartSpacing);
  while (pump.Fill()) {
  }
  for (const FrameBlock& block : static_cast<RecordIndexer&>(pump.pipeline().sink()).Finish())
    state_->blocks.push_back({block, std::exchange(state_->size, state_->size + block.records)});
  for (size_t i = 0; i < pump.files().size(); ++i) {
    std::vector<RestartPoint> points = pump.restart_points(i);
    points.insert(points.begin(), RestartPoint());
    state_->files.push_back({pump.path(i), pump.files()[i].compression, std::move(points)});
  }
  // A stream may be damaged between two records, and that has been reported now.
  if (options.on_damage) state_->options.on_damage = [](const std::string&, const Damage&) {};
}

RecordFile::RecordFile(RecordFile&&) noexcept = default;
RecordFile& RecordFile::operator=(RecordFile&&) noexcept = default;
RecordFile::~RecordFile() = default;

uint64_t RecordFile::size() const { return state_->size; }

void RecordFile::State::Seek(const Block& block) {
  const File& file = files[block.first.file];
  const FilePart part = {
      .path = file.path,
      .start = {block.first.record, block.first.offset},
      .end = file.compression == Compression::kNone ? block.first.offset + block.size : UINT64_MAX,
      .compression = file.compression,
      .restart = LastWhere(file.restart_points, [&](const RestartPoint& point) {
        return point.plain_offset <= block.first.offset;
      })};
  cursor.emplace(std::vector{part}, options, std::make_unique<OneRecord>(), nullptr);
  cursor_index = block.index;
}

const Record& RecordFile::State::Read(uint64_t index) {
  if (index >= size)
    throw FileError("", InvalidArgument("there is no record ", index, " among ", size).error());
  const Block& block = LastWhere(blocks, [&](const Block& one) { return one.index <= index; });
  const File& file = files[block.first.file];
  const Block* last = std::exchange(cursor_block, nullptr);  // It stays null if the read fails.
  const bool follows = last != nullptr && file.compression != Compression::kNone &&
                       last->first.file == block.first.file &&
                       last->first.offset + last->size == block.first.offset;
  if (index < cursor_index || (last != &block && !follows)) Seek(block);
  for (; cursor_index <= index; ++cursor_index) {
    const bool is_in_place = cursor->Fill() && OneRecord::Of(*cursor).place.record + block.index ==
                                                   block.first.record + cursor_index;
    if (!is_in_place)
      throw FileError(file.path,
                      Fail(Code::kMismatch, "the file has changed since it was opened").error());
  }
  cursor_block = &block;
  return OneRecord::Of(*cursor);
}

std::string_view RecordFile::Get(uint64_t index) { return AsText(state_->Read(index).payload); }

const ExampleRef& RecordFile::Example(uint64_t index) {
  Record record = state_->Read(index);
  record.place.file = state_->cursor_block->first.file;
  const std::string& path = state_->files[record.place.file].path;
  if (Status status = state_->parser.Parse(record.payload); !status.ok())
    throw FileError(path, std::move(status).WithPlace(record.place).error());
  state_->example.PointAt(state_->parser, record, path);
  return state_->example;
}

}  // namespace tensorwire
