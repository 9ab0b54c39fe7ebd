#include "tensorwire/dataset/dataset.h"

#include <algorithm>

#include "tensorwire/dataset/file_names.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {
namespace {

std::string WithSlashes(std::string name) {
  std::replace(name.begin(), name.end(), '\\', '/');
  return name;
}

Status AboutFile(const Status& status, uint32_t file) {
  Error error = status.error();
  error.file = file;
  return Status(std::move(error));
}

const TfdsSplit* SplitNamed(std::span<const TfdsSplit> splits, const std::string& name) {
  const TfdsSplit* found = nullptr;
  for (const TfdsSplit& split : splits) {
    if (split.name == name) return &split;
    if (found == nullptr && Lowercase(split.name) == Lowercase(name)) found = &split;
  }
  return found;
}

}  // namespace

std::string FolderName(std::string_view file) {
  const std::string_view folder = FolderOf(file);
  return std::string(folder.empty() ? "."
                                    : folder.substr(0, std::max<size_t>(folder.size() - 1, 1)));
}

DatasetOpener::DatasetOpener(FoundFiles found)
    : found_(std::move(found)), is_excluded_(found_.files.size()) {
  dataset_.shards.resize(found_.files.size());
  for (uint32_t i = 0; i < found_.files.size(); ++i) {
    if (i == 0 || !file(i).search || file(i).search != file(i - 1).search)
      runs_.push_back({i, i, NameTable(), {}, {}, {}});
    Run& run = runs_.back();
    ++run.end;
    if (*run.names.Intern(WithSlashes(file(i).name)) == run.files.size()) run.files.push_back(i);
  }
}

std::vector<uint32_t> DatasetOpener::MetadataFiles() const {
  std::vector<uint32_t> wanted;
  for (const Run& run : runs_) {
    for (uint32_t i = run.begin; i < run.end && file(i).search; ++i) {
      if (FileOf(file(i).name) != kTfdsInfo) continue;
      bool has_data = found_.searches[*file(i).search].split.has_value();
      for (uint32_t other = run.begin; other < run.end && !has_data; ++other)
        has_data = file(other).name.starts_with(FolderOf(file(i).name)) &&
                   !IsCompanionName(file(other).name);
      if (has_data) wanted.push_back(i);
    }
  }
  return wanted;
}

Status DatasetOpener::AddMetadata(uint32_t info, std::string_view content) {
  Result<JsonValue> json = JsonValue::Parse(content);
  if (!json.ok())
    return file(info).is_hidden ? Status() : AboutFile(std::move(json).status(), info);
  Run& run =
      *std::find_if(runs_.begin(), runs_.end(), [&](const Run& one) { return info < one.end; });
  Folder folder = {info, SplitsIn(*json)};
  // Metadata that names none of the files is about others, as when they have been converted.
  bool is_in_use = false;
  for (const TfdsSplit& split : folder.splits)
    is_in_use |= found_.searches[*file(info).search].split || CountPresent(run, folder, split) > 0;
  if (!is_in_use) return {};
  Annotate(run, folder);
  run.folders.push_back(std::move(folder));
  return {};
}

std::string DatasetOpener::PathOf(const Folder& folder, std::string_view name) const {
  return StrCat(FolderOf(file(folder.info).name), name);
}

std::optional<uint32_t> DatasetOpener::Find(const Run& run, const Folder& folder,
                                            std::string_view name) const {
  const std::optional<NameId> id = run.names.Find(WithSlashes(PathOf(folder, name)));
  return id ? std::optional(run.files[*id]) : std::nullopt;
}

size_t DatasetOpener::CountPresent(const Run& run, const Folder& folder,
                                   const TfdsSplit& split) const {
  size_t count = 0;
  for (const std::string& name : split.files) count += Find(run, folder, name) ? 1 : 0;
  return count;
}

void DatasetOpener::Annotate(const Run& run, const Folder& folder) {
  for (const TfdsSplit& split : folder.splits) {
    uint64_t expected = split.payload_bytes;
    for (const uint64_t length : split.lengths) expected += kFrameOverhead * length;
    uint64_t stored = 0;
    bool is_known = split.payload_bytes > 0 && !split.lengths.empty();
    for (const std::string& name : split.files) {
      const std::optional<uint32_t> shard = Find(run, folder, name);
      is_known &= !shard || file(*shard).size;
      stored += shard ? file(*shard).size.value_or(0) : 0;
    }
    for (size_t i = 0; i < split.files.size(); ++i) {
      if (const std::optional<uint32_t> shard = Find(run, folder, split.files[i]))
        dataset_.shards[*shard] = {
            folder.info, split.name,
            split.lengths.empty() ? std::nullopt : std::optional(split.lengths[i]),
            is_known && stored != expected};
    }
  }
}

Status DatasetOpener::AddParts(const Run& run, const Folder& folder, const TfdsSplit& split,
                               const SplitSlice& slice, std::vector<DatasetPart>& parts) {
  const bool is_sliced = slice.unit != SplitSlice::Unit::kWhole;
  if (is_sliced && split.lengths.size() != split.files.size())
    return InvalidArgument(kTfdsInfo, " gives no lengths, so the split cannot be sliced");
  std::pair<uint64_t, uint64_t> range;
  if (is_sliced) {
    TW_ASSIGN(range, RecordsOf(slice, split.lengths));
  }
  std::vector<std::string> missing;
  uint64_t next = 0;
  for (size_t i = 0; i < split.files.size(); ++i) {
    DatasetPart part;
    if (is_sliced) {
      const uint64_t first = std::exchange(next, next + split.lengths[i]);
      if (std::max(range.first, first) >= std::min(range.second, next)) continue;
      part.from = std::max(range.first, first) - first;
      if (range.second < next) part.to = range.second - first;
    }
    if (const std::optional<uint32_t> shard = Find(run, folder, split.files[i])) {
      part.file = *shard;
      parts.push_back(part);
    } else if (found_.lacks(
                   folder.info,
                   PathOf(folder, split.files[i]))) {  // A glob may leave out shards that exist.
      missing.push_back(PathOf(folder, split.files[i]));
    }
  }
  if (!missing.empty()) {
    dataset_.warnings.push_back(
        {Warning::kMissingShards,
         StrCat(Plural(missing.size(), "shard"), " of the split ", split.name,
                " missing: ", missing[0], missing.size() > 1 ? ", …" : ""),
         missing});
  }
  return {};
}

Status DatasetOpener::ChooseSplits(Run& run, std::string_view slices) {
  if (run.folders.empty())
    return InvalidArgument("the folder has no ", kTfdsInfo, " of TFDS, so it has no splits");
  const Folder& folder = run.folders[0];
  if (run.folders.size() > 1) {
    return InvalidArgument("the folder holds ", run.folders.size(), " data sets; name one, as ",
                           FolderName(file(folder.info).name), ":", slices);
  }
  TW_ASSIGN(const std::vector<SplitSlice> wanted, ParseSlices(slices));
  for (const SplitSlice& slice : wanted) {
    if (const TfdsSplit* split = SplitNamed(folder.splits, slice.split)) {
      TW_TRY(AddParts(run, folder, *split, slice, run.parts));
      continue;
    }
    std::vector<std::string> names;
    for (const TfdsSplit& split : folder.splits) names.push_back(split.name);
    if (Lowercase(slice.split) != "all")
      return InvalidArgument("there is no such split; there are ", JoinedNames(names, ", "));
    if (slice.unit != SplitSlice::Unit::kWhole)
      return InvalidArgument("as in TFDS, only one split can be sliced, not all");
    for (const TfdsSplit& split : folder.splits)
      TW_TRY(AddParts(run, folder, split, slice, run.parts));
  }
  if (run.parts.empty())
    return Fail(Code::kMismatch, kTfdsInfo, " lists this split, but none of its files is there");
  return {};
}

void DatasetOpener::ChooseAll(Run& run) {
  for (const Folder& folder : run.folders) {
    const FoundFile& info = file(folder.info);
    const std::string name = FolderName(info.name);
    const auto note = [&](const std::string& message) {
      dataset_.warnings.push_back({Warning::kNote, message, {info.name}});
    };
    std::vector<std::string> present;
    for (const TfdsSplit& split : folder.splits) {
      if (CountPresent(run, folder, split) > 0) {
        std::vector<DatasetPart> unused;
        static_cast<void>(AddParts(run, folder, split, {}, unused));
        present.push_back(split.name);
      } else if (!info.is_hidden) {  // A split that was never downloaded is not an error.
        note(StrCat(name, " has no file of its split ", split.name, ", which ", kTfdsInfo,
                    " lists"));
      }
    }
    if (present.size() > 1)
      note(StrCat(name, " has the splits ", JoinedNames(present, ", "), "; name one as ", name, ":",
                  present[0]));
  }
  for (uint32_t i = run.begin; i < run.end; ++i) {
    bool is_unlisted = false;
    for (const Folder& folder : run.folders)
      is_unlisted |= !file(folder.info).is_hidden &&
                     FolderOf(file(i).name) == FolderOf(file(folder.info).name);
    if (dataset_.shards[i] || (!file(i).is_hidden && !is_unlisted)) {
      run.parts.push_back({i});
    } else if (!file(i).is_hidden) {
      skipped_.push_back(i);
    }
  }
}

Status DatasetOpener::CheckOneSplit(const Run& run) const {
  NameTable folders;
  std::vector<std::string> splits;
  const TfdsShard* first = nullptr;
  for (const DatasetPart& part : run.parts) {
    const std::optional<TfdsShard>& shard = dataset_.shards[part.file];
    if (!shard) continue;
    if (first == nullptr) first = &*shard;
    static_cast<void>(folders.Intern(file(shard->info).name));
    if (std::find(splits.begin(), splits.end(), shard->split) == splits.end())
      splits.push_back(shard->split);
  }
  if (first == nullptr || (folders.size() == 1 && splits.size() == 1)) return {};
  const std::string folder = FolderName(file(first->info).name);
  const std::string example = StrCat("name one, as ", folder, ":", first->split);
  if (folders.size() > 1)
    return InvalidArgument("it holds ", folders.size(), " data sets; ", example);
  return InvalidArgument("it holds the splits ", JoinedNames(splits, ", "), "; ", example,
                         ", or all of them, as ", folder, ":all");
}

Status DatasetOpener::AboutSearch(const Run& run, Status status) const {
  if (status.ok()) return status;
  return AboutFile(status, found_.files.size() + *file(run.begin).search);
}

Result<std::vector<uint32_t>> DatasetOpener::Choose() {
  std::vector<uint32_t> doubtful;
  for (Run& run : runs_) {
    const std::optional<uint32_t> search = file(run.begin).search;
    if (search && found_.searches[*search].split) {
      TW_TRY(AboutSearch(run, ChooseSplits(run, *found_.searches[*search].split)));
      continue;
    }
    ChooseAll(run);
    if (dataset_.mixed_splits.ok()) dataset_.mixed_splits = AboutSearch(run, CheckOneSplit(run));
    for (const DatasetPart& part : run.parts) {
      if (search && !dataset_.shards[part.file]) doubtful.push_back(part.file);
    }
  }
  return doubtful;
}

Dataset DatasetOpener::Finish(std::string_view format) {
  constexpr size_t kNamesInNote = 3;
  std::vector<uint32_t> whole;
  for (const Run& run : runs_) {
    const bool keeps_all =
        std::all_of(run.parts.begin(), run.parts.end(),
                    [&](const DatasetPart& part) { return is_excluded_[part.file] != 0; });
    for (const DatasetPart& part : run.parts) {
      if (is_excluded_[part.file] != 0 && !keeps_all) {
        skipped_.push_back(part.file);
        continue;
      }
      dataset_.parts.push_back(part);
      if (part.from == 0 && !part.to && !file(part.file).name.empty()) whole.push_back(part.file);
    }
  }
  if (!skipped_.empty()) {
    Warning note;
    std::vector<std::string> names;
    for (const uint32_t i : skipped_)
      names.emplace_back(FileOf(note.files.emplace_back(file(i).name)));
    note.message =
        StrCat("skipped ", Plural(names.size(), "file"),
               names.size() == 1 ? " that is not " : " that are not ", format, ": ",
               JoinedNames(names, ", ", kNamesInNote), names.size() > kNamesInNote ? ", …" : "");
    dataset_.warnings.insert(dataset_.warnings.begin(), std::move(note));
  }
  AddShardWarnings(
      found_, whole, [&](uint32_t i) { return dataset_.shards[i].has_value(); }, dataset_.warnings);
  return std::move(dataset_);
}

}  // namespace tensorwire
