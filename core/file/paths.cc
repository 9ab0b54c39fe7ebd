#include "tensorwire/file/paths.h"

#include <algorithm>

#include "tensorwire/dataset/dataset.h"
#include "tensorwire/dataset/file_names.h"
#include "tensorwire/dataset/tfds_features.h"
#include "tensorwire/file/error.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {
namespace {

bool LacksHeader(Storage& storage, const FoundFile& file) {
  if (file.size.value_or(0) < kHeaderSize) return true;
  constexpr size_t kStep = 64 << 10;
  const std::unique_ptr<InputFile> input = storage.Open(file.name, Storage::Access::kRandom);
  RecordReader reader;
  ReadEvent event = ReadEvent::kNeedInput;
  for (uint64_t offset = 0; (event = reader.Next()) == ReadEvent::kNeedInput;) {
    const size_t size = input->Read(offset, reader.Reserve(kStep), kStep);
    offset += size;
    size > 0 ? reader.Commit(size) : reader.Close();
  }
  return event == ReadEvent::kDamage && reader.damage().code == Code::kNotTfRecord;
}

// A file that has a TFRecord header is that, whatever its name.
Format FormatOfFiles(Storage& storage, const FoundFiles& found) {
  const std::vector<Format> formats = FormatsOf(found.files);
  if (formats.size() > 1 || formats[0] == Format::kTfRecord) return Format::kTfRecord;
  const auto first = std::ranges::find(
      found.files, formats[0], [](const FoundFile& file) { return FormatOfName(file.name); });
  return LacksHeader(storage, *first) ? formats[0] : Format::kTfRecord;
}

void RefuseLoggedTables(Storage& storage, const FoundSources& found) {
  std::string_view last;
  for (const FoundFile& file : found.files) {
    if (!file.search || std::exchange(last, FolderOf(file.name)) == FolderOf(file.name)) continue;
    const Status status =
        CheckHasNoLog(last, found.roots[*file.search],
                      [&](const std::string& folder) { return IsFolder(storage, folder); });
    Require(status, found.searches[*file.search].name);
  }
}

// Only the folders below the one that was named count or, if several things were named, those
// below the one that holds them all.
std::vector<FolderValues> FolderValuesOf(const FoundSources& found,
                                         std::span<const DatasetPart> parts) {
  std::optional<std::string> shared;
  for (const DatasetPart& part : parts) {
    const FoundFile& file = found.files[part.file];
    std::string root(file.search ? found.roots[*file.search] : FolderOf(file.name));
    if (!FileOf(root).empty()) root += '/';
    if (shared) root.erase(std::ranges::mismatch(root, *shared).in1, root.end());
    shared = FolderOf(root);
  }
  std::vector<FolderValues> values;
  for (const DatasetPart& part : parts)
    values.push_back(PartitionValuesIn(found.files[part.file].name.substr(shared->size())));
  return values;
}

// An ArrayRecord shard is read as far as the slice's end. Nothing for any other.
std::optional<FilePart> SlicedArrayRecord(FilePart whole, const DatasetPart& part) {
  const std::unique_ptr<InputFile> file = whole.Open();
  RecordReader reader;
  constexpr size_t kChunk = 256 << 10;
  for (uint64_t offset = 0; reader.next_number() < part.to.value_or(part.from);) {
    const ReadEvent event = reader.Next();
    if (reader.compression().value_or(Compression::kArrayRecord) != Compression::kArrayRecord)
      return std::nullopt;
    if (event == ReadEvent::kNeedInput) {
      const size_t size = file->Read(offset, reader.Reserve(kChunk), kChunk);
      offset += size;
      size > 0 ? reader.Commit(size) : reader.Close();
    } else if (event != ReadEvent::kRecord) {
      throw FileError(whole.path, Fail(Code::kCorrupt, "the slice cannot be found: ",
                                       event == ReadEvent::kEnd ? "the shard is too short"
                                                                : reader.damage().reason)
                                      .error());
    } else if (reader.next_number() == part.from) {
      whole.start = {part.from, reader.offset()};
    }
  }
  whole.compression = Compression::kArrayRecord;
  if (part.to) whole.end = reader.offset();
  return whole;
}

// Nothing marks where a record begins, so a shard is walked as far as the slice's end.
FilePart Sliced(FilePart whole, const DatasetPart& part, uint64_t length,
                std::vector<Warning>& warnings) {
  if (std::optional<FilePart> sliced = SlicedArrayRecord(whole, part)) return std::move(*sliced);
  FrameWalker walker(whole);
  const auto walk_to = [&](uint64_t record) {
    while (walker.place().record < record && walker.Step()) {
    }
    return walker.place();
  };
  whole.start = walk_to(part.from);
  const Place end = walk_to(part.to.value_or(UINT64_MAX));
  const bool is_short = end.record < part.to.value_or(length);
  if (is_short && !walker.IsAtEnd()) {
    throw FileError(
        whole.path,
        Fail(Code::kCorrupt, "the header of a record is damaged, so the slice cannot be found")
            .WithPlace(end)
            .error());
  }
  if (is_short || end.record > length)
    warnings.push_back(WrongLength(whole.path, end.record, length));
  if (part.to) whole.end = end.offset;
  return whole;
}

std::vector<DeclaredTensor> DeclaredBeside(Storage& storage, const std::string& info) {
  const auto beside = [&](std::string_view name) { return StrCat(FolderOf(info), name); };
  const std::string path = beside("features.json");
  std::vector<DeclaredTensor> declared;
  if (info.empty() || !storage.Find(path)) return declared;
  for (auto& [tensor, labels] : Checked(ReadTfdsFeatures(ReadWholeFile(storage, path)), path)) {
    if (!labels.empty() && storage.Find(beside(labels)))
      tensor.classes = ClassNamesIn(ReadWholeFile(storage, beside(labels)));
    declared.push_back(std::move(tensor));
  }
  std::sort(declared.begin(), declared.end(),
            [](const auto& a, const auto& b) { return a.name < b.name; });
  return declared;
}

}  // namespace

Paths::Paths(const std::vector<std::string>& names) : Paths(names, Disk()) {}

Paths::Paths(std::vector<FilePart> parts, const Paths& whole) : Paths(whole) {
  parts_ = std::move(parts);
  format_ = Format::kTfRecord;
}

Paths::Paths(std::span<const std::string> names, const std::shared_ptr<Storage>& storage,
             std::optional<Format> format)
    : storage_(storage) {
  const FoundSources found = FindFiles(*storage, names);
  format_ = format ? *format : FormatOfFiles(*storage, found);
  const bool is_table = format_ != Format::kTfRecord;
  if (is_table) RefuseLoggedTables(*storage, found);
  const auto placed = [&](const Error& error) {
    const size_t file = *error.file;
    return FileError(file < found.files.size() ? found.files[file].name
                                               : found.searches[file - found.files.size()].name,
                     error);
  };
  DatasetOpener opener(found);
  for (const uint32_t file : opener.MetadataFiles()) {
    if (const Status status =
            opener.AddMetadata(file, ReadWholeFile(*storage, found.files[file].name));
        !status.ok())
      throw placed(status.error());
  }
  const Result<std::vector<uint32_t>> doubtful = opener.Choose();
  if (!doubtful.ok()) throw placed(doubtful.error());
  for (const uint32_t file : *doubtful) {
    const FoundFile& one = found.files[file];
    if (is_table ? LiesBesideTables(one.name, format_, format.has_value())
                 : IsCompanionName(one.name) && LacksHeader(*storage, one))
      opener.Exclude(file);
  }

  Dataset dataset = opener.Finish(FormatName(format_));
  if (is_table) folder_values_ = FolderValuesOf(found, dataset.parts);
  warnings_ = std::move(dataset.warnings);
  if (!dataset.mixed_splits.ok())
    mixed_splits_ = std::make_exception_ptr(placed(dataset.mixed_splits.error()));
  for (const DatasetPart& part : dataset.parts) {
    const FoundFile& file = found.files[part.file];
    const std::optional<TfdsShard>& shard = dataset.shards[part.file];
    const bool is_whole = part.from == 0 && !part.to;
    FilePart whole = {.path = file.name, .storage = storage};
    if (is_whole && shard) whole.records = shard->records;
    parts_.push_back(is_whole ? whole : Sliced(whole, part, *shard->records, warnings_));
    const std::string info = shard ? found.files[shard->info].name : "";
    if (std::find(metadata_.begin(), metadata_.end(), info) == metadata_.end())
      metadata_.push_back(info);
  }
}

std::vector<std::string> Paths::files() const {
  std::vector<std::string> paths;
  for (const FilePart& part : parts_) paths.push_back(part.path);
  return paths;
}

void Paths::RequireOneSplit() const {
  if (mixed_splits_) std::rethrow_exception(mixed_splits_);
}

std::vector<DeclaredTensor> Paths::Declared() const {
  const auto text = [](const std::vector<DeclaredTensor>& all) {
    JsonValue json = JsonValue::Object();
    for (const DeclaredTensor& one : all) json.Set(one.name, DeclaredJson(one));
    return json.ToText();
  };
  std::vector<DeclaredTensor> declared;
  for (const std::string& info : metadata_) {
    std::vector<DeclaredTensor> own = DeclaredBeside(*storage_, info);
    if (&info != metadata_.data() && text(own) != text(declared)) return {};
    declared = std::move(own);
  }
  return declared;
}

}  // namespace tensorwire
