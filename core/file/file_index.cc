#include "tensorwire/file/file_index.h"

#include <algorithm>

#include "tensorwire/file/reading.h"
#include "tensorwire/record/array_record.h"

namespace tensorwire {
namespace {

// In plain bytes. A point takes 32 kB.
constexpr uint64_t kRestartSpacing = 8 << 20;

// The last of some items, of which the first is one, for which `holds` does.
template <typename T, typename Test>
const T& LastWhere(const std::vector<T>& items, Test holds) {
  return *(std::partition_point(items.begin(), items.end(), holds) - 1);
}

FileError Changed(const std::string& path) {
  return {path, Fail(Code::kMismatch, "the file has changed since it was opened").error()};
}

// Its blocks also have the records that the filter leaves out, so that they stay few.
struct FilteredIndexer : RecordIndexer {
  FilteredIndexer(const FileOptions& options, uint64_t block_size)
      : RecordIndexer(block_size),
        filters(!options.where.empty()),
        skips_damage(options.on_damage != nullptr) {}

  // A read that skips damage also skips malformed records.
  Parsing Prepare(ParseOptions& /*options*/) const override {
    return skips_damage ? Parsing::kDetected : Parsing::kNone;
  }
  Status Add(const Record& record, Payload payload) override {
    if (filters) PushBit(1);
    return RecordIndexer::Add(record, payload);
  }
  void Skip(const Record& record) override {
    PushBit(0);
    Require(RecordIndexer::Add(record, Payload::kExample));
  }
  void PushBit(int bit) {
    if (bits % 8 == 0) kept.push_back(0);
    kept.back() |= bit << bits++ % 8;
  }

  bool filters;
  bool skips_damage;
  std::vector<uint8_t> kept;
  uint64_t bits = 0;
};

// Damage has been reported when the index was made.
FileOptions ForJumps(const FileOptions& options) {
  return Quiet({.limits = options.limits, .on_damage = options.on_damage});
}

std::optional<ArrayRecordIndex> FooterOf(const FilePart& part, const FileOptions& options) {
  const uint64_t size = part.Find().size.value_or(0);
  for (ByteBuffer tail;;) {
    std::optional<ArrayRecordIndex> index =
        ReadArrayRecordIndex(tail.bytes(), size, options.limits.max_record_bytes);
    if (!index || index->tail_size == 0) return index;
    if (options.poll) options.poll();
    const size_t wanted = index->tail_size;
    tail.Clear();
    tail.Resize(
        part.Open(Storage::Access::kRandom)->Read(size - wanted, tail.Reserve(wanted), wanted));
    if (tail.size() < wanted) return std::nullopt;
  }
}

}  // namespace

FileIndex::FileIndex(const Paths& paths, const FileOptions& options)
    : parts_(paths.parts()), options_(ForJumps(options)) {
  uint64_t bytes = 0;
  for (const FilePart& part : parts_) {
    const Storage::Entry entry = part.Find();
    state_.files.push_back({part.path, entry.version});
    bytes += entry.size.value_or(0);
  }
  if (options.where.empty() && !options.on_damage && !options.compression && ReadFooters(options))
    return;
  // A jump reads a whole block, so they are small where that still leaves the index small.
  const uint64_t block_size = std::clamp<uint64_t>(bytes >> 17, 4 << 10, 32 << 10);
  Reading reading(
      paths,
      {.where = options.where,
       .compression = options.compression,
       .limits = options.limits,
       .on_damage = options.on_damage,
       .on_warning = options.on_warning,
       .allow = options.allow,
       .poll = options.poll},
      {.make_sink = [&] { return std::make_unique<FilteredIndexer>(options, block_size); },
       .restart_spacing = kRestartSpacing});
  while (reading.Fill()) {
  }
  auto& indexer = static_cast<FilteredIndexer&>(reading.pump().sink());
  state_.kept = std::move(indexer.kept);
  uint64_t intact = 0;
  for (const FrameBlock& block : indexer.Finish()) {
    state_.blocks.push_back({block, intact, state_.size});
    for (uint64_t i = 0; i < block.records; ++i) state_.size += IsKept(intact++) ? 1 : 0;
  }
  for (size_t i = 0; i < parts_.size(); ++i) {
    File& file = state_.files[i];
    file.compression = reading.files()[i].compression;
    file.restart_points.emplace_back();
    for (const RestartPoint& point : reading.pump().restart_points(i))
      file.restart_points.push_back(
          {point.stored_offset, point.plain_offset, std::string(AsText(point.state.bytes()))});
  }
}

// False if any file has none, or not the records that its metadata says.
bool FileIndex::ReadFooters(const FileOptions& options) {
  State state = state_;
  for (uint32_t i = 0; i < parts_.size(); ++i) {
    const FilePart& part = parts_[i];
    const bool is_whole = part.start.offset == 0 && part.end == UINT64_MAX;
    const std::optional<ArrayRecordIndex> footer =
        is_whole ? FooterOf(part, options) : std::nullopt;
    if (!footer) return false;
    const uint64_t before = state.size;
    state.files[i].compression = Compression::kArrayRecord;
    for (const auto& [stored_offset, first, size, records] : footer->blocks) {
      state.files[i].restart_points.push_back({stored_offset, first.offset});
      state.blocks.push_back(
          {{{first.record, first.offset, i}, size, records}, state.size, state.size});
      state.size += records;
    }
    if (part.records.value_or(state.size - before) != state.size - before) return false;
  }
  state_ = std::move(state);
  return true;
}

FileIndex::FileIndex(const Paths& paths, const FileOptions& options, Bytes saved)
    : parts_(paths.parts()), options_(ForJumps(options)), state_(Archive::Read<State>(saved)) {
  if (!std::ranges::equal(parts_, state_.files, {}, &FilePart::path, &File::path))
    Require(Fail(Code::kMismatch, "the data set has other files than when it was opened"));
}

Buffer FileIndex::Save() const { return Archive::Write(const_cast<State&>(state_)); }

std::vector<uint64_t> FileIndex::ShareSizes(uint64_t count, bool by_file) const {
  std::vector<uint64_t> sizes(count);
  for (const Block& block : state_.blocks) {
    for (uint64_t i = 0; i < block.records; ++i) {
      if (IsKept(block.first_intact + i))
        ++sizes[WorkerOf(block.first.file, block.first.record + i, count, by_file)];
    }
  }
  return sizes;
}

Record RecordCursor::Read(uint64_t number) {
  const FileIndex::State& state = index_->state_;
  if (number >= state.size)
    Require(InvalidArgument("there is no record ", number, " among ", state.size));
  const Block& block =
      LastWhere(state.blocks, [&](const Block& one) { return one.first_kept <= number; });
  uint64_t position = 0;
  for (uint64_t kept = block.first_kept;; ++position) {
    if (index_->IsKept(block.first_intact + position) && kept++ == number) break;
  }
  return state.files[block.first.file].compression == Compression::kNone
             ? ReadPlain(block, position)
             : ReadCompressed(block, position);
}

const FilePart& RecordCursor::UnchangedPart(uint32_t file) const {
  const FilePart& part = index_->parts_[file];
  if (part.Find().version != index_->state_.files[file].version) throw Changed(part.path);
  return part;
}

Record RecordCursor::ReadPlain(const Block& block, uint64_t position) {
  const uint32_t file = block.first.file;
  if (block_ != &block) {
    block_ = nullptr;
    OpenInput& open = inputs_[file % std::size(inputs_)];
    if (!open.input || open.file != file)
      open = {file, UnchangedPart(file).Open(Storage::Access::kRandom)};
    bytes_.Clear();
    bytes_.Resize(open.input->Read(block.first.offset, bytes_.Reserve(block.size), block.size));
    block_ = &block;
  }
  for (uint64_t at = 0, i = 0;; ++i) {
    const uint8_t* header = bytes_.data() + at;
    const uint64_t left = bytes_.size() - at;
    if (left < kFrameOverhead || !IsValidHeader(header) ||
        StatedLength(header) > left - kFrameOverhead)
      throw Changed(path(block.first));
    const size_t length = StatedLength(header);
    if (i == position) {
      const Place place = {block.first.record + i, block.first.offset + at, file};
      if (!IsValidPayload(header, length))
        Require(Fail(Code::kCorrupt, "the payload CRC does not match").WithPlace(place),
                path(place));
      return {bytes_.bytes().Part(at + kHeaderSize, length), place};
    }
    at += kFrameOverhead + length;
  }
}

Record RecordCursor::ReadCompressed(const Block& block, uint64_t position) {
  const FileIndex::File& file = index_->state_.files[block.first.file];
  const uint64_t wanted = block.first.record + position;
  const FileIndex::Point& point = LastWhere(file.restart_points, [&](const FileIndex::Point& one) {
    return one.plain_offset <= block.first.offset;
  });
  const bool reads_on = pump_ && pump_place_.file == block.first.file &&
                        pump_place_.record < wanted && pump_place_.offset >= point.plain_offset;
  if (!reads_on) {
    FilePart part = UnchangedPart(block.first.file);
    part.start = {block.first.record, block.first.offset};
    part.records.reset();
    part.compression = file.compression;
    part.restart = {point.stored_offset, point.plain_offset, Buffer::CopyOf(AsBytes(point.state))};
    pump_.emplace(std::vector{part}, index_->options_, std::make_unique<OneRecord>(), nullptr);
  }
  pump_place_.record = UINT64_MAX;  // If the read fails, the next one begins afresh.
  do {
    if (!pump_->Fill()) throw Changed(file.path);
  } while (OneRecord::Of(*pump_).place.record < wanted);
  Record record = OneRecord::Of(*pump_);
  if (record.place.record != wanted) throw Changed(file.path);
  record.place.file = block.first.file;
  pump_place_ = record.place;
  return record;
}

}  // namespace tensorwire
