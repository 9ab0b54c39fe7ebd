#include "tensorwire/file/paths.h"

#include <algorithm>

#include "tensorwire/dataset/dataset.h"
#include "tensorwire/dataset/file_names.h"
#include "tensorwire/dataset/tfds_features.h"
#include "tensorwire/file/disk.h"
#include "tensorwire/file/error.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {
namespace {

// A file that has a TFRecord header is data whatever its name.
bool IsCompanion(const FoundFile& file) {
  if (!IsCompanionName(file.name)) return false;
  if (file.size.value_or(0) < kHeaderSize) return true;
  constexpr size_t kChunkSize = 64 << 10;
  InputFile input(file.name);
  RecordReader reader;
  ReadEvent event = ReadEvent::kNeedInput;
  while ((event = reader.Next()) == ReadEvent::kNeedInput) {
    const size_t size = input.Read(reader.Reserve(kChunkSize), kChunkSize);
    size > 0 ? reader.Commit(size) : reader.Close();
  }
  return event == ReadEvent::kDamage && reader.damage().code == Code::kNotTfRecord;
}

// Nothing marks where a record begins, so a shard is walked as far as the slice's end.
FilePart Sliced(const FoundFile& file, const DatasetPart& part, uint64_t length,
                std::vector<Warning>& warnings) {
  const Place start = WalkFrames(file.name, {}, part.from);
  const Place end = WalkFrames(file.name, start, part.to.value_or(UINT64_MAX));
  const bool is_short = end.record < part.to.value_or(length);
  if (is_short && end.offset != file.size) {
    throw FileError(
        file.name,
        Fail(Code::kCorrupt, "the header of a record is damaged, so the slice cannot be found")
            .WithPlace(end)
            .error());
  }
  if (is_short || end.record > length)
    warnings.push_back(WrongLength(file.name, end.record, length));
  return {file.name, start, part.to ? end.offset : UINT64_MAX};
}

std::vector<DeclaredTensor> DeclaredBeside(const std::string& info) {
  const auto beside = [&](std::string_view name) { return StrCat(FolderOf(info), name); };
  std::vector<DeclaredTensor> declared;
  if (info.empty() || !std::filesystem::exists(beside("features.json"))) return declared;
  Result<std::vector<TfdsFeature>> features =
      ReadTfdsFeatures(ReadWholeFile(beside("features.json")));
  if (!features.ok()) throw FileError(beside("features.json"), features.error());
  for (auto& [tensor, labels] : *features) {
    if (!labels.empty() && std::filesystem::exists(beside(labels)))
      tensor.classes = ClassNamesIn(ReadWholeFile(beside(labels)));
    declared.push_back(std::move(tensor));
  }
  std::sort(declared.begin(), declared.end(),
            [](const auto& a, const auto& b) { return a.name < b.name; });
  return declared;
}

}  // namespace

Paths::Paths(const std::vector<std::string>& names) {
  const FoundFiles found = FindFiles(names);
  const auto placed = [&](const Error& error) {
    const size_t file = *error.file;
    return FileError(file < found.files.size() ? found.files[file].name
                                               : found.searches[file - found.files.size()].name,
                     error);
  };
  DatasetOpener opener(found);
  for (const uint32_t file : opener.MetadataFiles()) {
    if (const Status status = opener.AddMetadata(file, ReadWholeFile(found.files[file].name));
        !status.ok())
      throw placed(status.error());
  }
  const Result<std::vector<uint32_t>> doubtful = opener.Choose();
  if (!doubtful.ok()) throw placed(doubtful.error());
  for (const uint32_t file : *doubtful) {
    if (IsCompanion(found.files[file])) opener.Exclude(file);
  }

  Dataset dataset = opener.Finish("TFRecord");
  warnings_ = std::move(dataset.warnings);
  if (!dataset.mixed_splits.ok())
    mixed_splits_ = std::make_exception_ptr(placed(dataset.mixed_splits.error()));
  for (const DatasetPart& part : dataset.parts) {
    const FoundFile& file = found.files[part.file];
    const std::optional<TfdsShard>& shard = dataset.shards[part.file];
    const bool is_whole = part.from == 0 && !part.to;
    parts_.push_back(
        is_whole ? FilePart{.path = file.name, .records = shard ? shard->records : std::nullopt}
                 : Sliced(file, part, *shard->records, warnings_));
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
    std::vector<DeclaredTensor> own = DeclaredBeside(info);
    if (&info != metadata_.data() && text(own) != text(declared)) return {};
    declared = std::move(own);
  }
  return declared;
}

}  // namespace tensorwire
