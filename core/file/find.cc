#include "tensorwire/file/find.h"

#include <algorithm>
#include <cerrno>
#include <set>

#include "tensorwire/dataset/file_names.h"
#include "tensorwire/dataset/shards.h"
#include "tensorwire/file/error.h"

namespace tensorwire {
namespace {

class Finder {
 public:
  explicit Finder(Storage& storage) : storage_(storage) {
    found.lacks = [&storage](uint32_t /*file*/, const std::string& name) {
      return !storage.Find(name);
    };
  }

  void AddName(const std::string& name) {
    const std::optional<Storage::Entry> entry = storage_.Find(name);
    if (entry && !entry->is_folder)
      return found.files.push_back({name, std::nullopt, entry->size, entry->identity});
    const auto split = entry ? std::nullopt : ParseFolderSplit(name);
    if (const std::string folder(split ? split->first : name); IsFolder(storage_, folder)) {
      BeginSearch({name, split ? std::optional<std::string>(split->second) : std::nullopt}, folder);
      AddPath(folder, {});
      return EndSearch("the folder has no files");
    }
    const Result<std::vector<std::string>> shards =
        ParseSetName(name) ? ShardsOfSet(name, FilesBeside(storage_, name))
                           : std::vector<std::string>();
    if (!shards.ok()) throw FileError(name, shards.error());
    if (shards->empty()) return AddMatches(name);
    BeginSearch({name}, std::string(FolderOf(name)));
    for (const std::string& shard : *shards) AddPath(shard, {});
  }

  FoundSources found;

 private:
  // TFDS's metadata says how long its shards are and which split each is of, so it is added even
  // if it does not match.
  void AddMatches(const std::string& pattern) {
    const size_t wildcard = pattern.find_first_of("*?[{");
    const auto matches = wildcard == std::string::npos ? std::nullopt : storage_.Glob(pattern);
    if (!matches) throw FileError(pattern, ENOENT);
    BeginSearch({pattern}, std::string(FolderOf(pattern.substr(0, wildcard))));
    for (const std::string& match : *matches) AddPath(match, {});
    for (const std::string& path : std::set(added_)) {
      const std::string info = StrCat(FolderOf(path), kTfdsInfo);
      if (path.find(".tfrecord-") != std::string::npos && !added_.contains(info) &&
          storage_.Find(info))
        AddPath(info, {}, true);
    }
    std::ranges::sort(found.files.begin() + first_, found.files.end(), {}, &FoundFile::name);
    EndSearch("no file matches");
  }

  void BeginSearch(Search search, std::string root) {
    found.searches.push_back(std::move(search));
    found.roots.push_back(std::move(root));
    first_ = found.files.size();
    added_.clear();
  }

  void EndSearch(const char* if_empty) const {
    if (added_.empty())
      throw FileError(found.searches.back().name, InvalidArgument(if_empty).error());
  }

  // Hidden files are left out, unless metadata beside them may list them. A link that leads
  // nowhere is an error only once it is read.
  void AddPath(const std::string& path, std::vector<std::string> above, bool is_hidden = false) {
    const Storage::Entry entry = storage_.Find(path).value_or(Storage::Entry());
    if (!entry.is_folder && added_.insert(path).second)
      found.files.push_back(
          {path, found.searches.size() - 1, entry.size, entry.identity, is_hidden});
    if (!entry.is_folder || is_hidden) return;
    if (std::ranges::count(above, entry.identity) > 0)
      throw FileError(path, InvalidArgument("it links back to a folder that holds it").error());
    above.push_back(entry.identity);
    std::vector<std::string> names = storage_.NamesIn(path);
    std::ranges::sort(names);
    const bool has_metadata = std::ranges::count(names, kTfdsInfo) > 0;
    for (const std::string& name : names) {
      if (!IsHidden(name) || has_metadata)
        AddPath(StrCat(path, FileOf(path).empty() ? "" : "/", name), above, IsHidden(name));
    }
  }

  Storage& storage_;
  ptrdiff_t first_ = 0;  // These two are of the current search's files.
  std::set<std::string> added_;
};

}  // namespace

FoundSources FindFiles(Storage& storage, std::span<const std::string> names) {
  Finder finder(storage);
  for (const std::string& name : names) finder.AddName(name);
  return std::move(finder.found);
}

std::vector<std::string> FilesBeside(Storage& storage, const std::string& path) {
  const std::string folder(FolderOf(path));
  std::vector<std::string> paths;
  try {
    paths = storage.NamesIn(folder.empty() ? "." : folder);
  } catch (const FileError&) {
    return {};  // A folder may be open for writing alone.
  }
  std::ranges::sort(paths);
  for (std::string& name : paths) name.insert(0, folder);
  return paths;
}

bool IsFolder(Storage& storage, const std::string& path) {
  return storage.Find(path).value_or(Storage::Entry()).is_folder;
}

std::string ReadWholeFile(Storage& storage, const std::string& path, uint64_t most) {
  constexpr size_t kStep = 64 << 10;
  const std::unique_ptr<InputFile> file = storage.Open(path, Storage::Access::kInOrder);
  ByteBuffer bytes;
  while (const size_t size = file->Read(bytes.size(), bytes.Reserve(kStep), kStep)) {
    bytes.Resize(bytes.size() + size);
    if (bytes.size() > most)
      throw FileError(path, Fail(Code::kLimit, "it may have up to ", Plural(most, "byte")).error());
  }
  return std::string(AsText(bytes.bytes()));
}

}  // namespace tensorwire
