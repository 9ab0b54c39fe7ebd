#include "tensorwire/file/disk.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "tensorwire/dataset/file_names.h"
#include "tensorwire/dataset/shards.h"
#include "tensorwire/file/error.h"
#include "tensorwire/record/frame.h"

namespace tensorwire {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> NamesIn(const fs::path& folder, std::error_code& failure) {
  std::vector<std::string> names;
  for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
       entry.increment(failure))
    names.push_back(entry->path().filename().string());
  std::sort(names.begin(), names.end());
  return names;
}

bool Exists(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool IsFolder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

void AddFile(const std::string& path, std::optional<uint32_t> search, bool is_hidden,
             FoundFiles& found) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  // A link that leads nowhere is an error only once it is read.
  if (failure && !search) throw FileError(path, failure.value());
  FoundFile file = {.name = path, .search = search, .is_hidden = is_hidden};
  if (fs::is_regular_file(status)) {
    file.size = fs::file_size(path, failure);
    file.identity = fs::canonical(path, failure).string();
  }
  found.files.push_back(std::move(file));
}

// Hidden files are left out, unless metadata beside them may list them.
void AddFolder(const std::string& folder, std::vector<fs::path> above, FoundFiles& found) {
  std::error_code failure;
  const fs::path real = fs::canonical(folder, failure);
  if (std::find(above.begin(), above.end(), real) != above.end())
    throw FileError(folder, InvalidArgument("it links back to a folder that holds it").error());
  above.push_back(real);
  const std::vector<std::string> names = NamesIn(folder, failure);
  if (failure) throw FileError(folder, failure.value());
  const bool has_metadata = std::binary_search(names.begin(), names.end(), kTfdsInfo);
  for (const std::string& name : names) {
    const std::string path = (fs::path(folder) / name).string();
    if (IsFolder(path)) {
      if (!IsHidden(name)) AddFolder(path, above, found);
    } else if (!IsHidden(name) || has_metadata) {
      AddFile(path, found.searches.size() - 1, IsHidden(name), found);
    }
  }
}

void AddName(const std::string& name, FoundFiles& found) {
  const size_t before = found.files.size();
  const auto split = Exists(name) ? std::nullopt : ParseFolderSplit(name);
  const std::string folder(split ? split->first : name);
  if (IsFolder(folder)) {
    found.searches.push_back(
        {name, split ? std::optional<std::string>(split->second) : std::nullopt});
    AddFolder(folder, {}, found);
    if (found.files.size() == before)
      throw FileError(name, InvalidArgument("the folder has no files").error());
    return;
  }
  if (!Exists(name) && ParseSetName(name)) {
    const Result<std::vector<std::string>> shards = ShardsOfSet(name, FilesBeside(name));
    if (!shards.ok()) throw FileError(name, shards.error());
    found.searches.push_back({name});
    for (const std::string& shard : *shards)
      AddFile(shard, found.searches.size() - 1, false, found);
  }
  if (found.files.size() == before) AddFile(name, std::nullopt, false, found);
}

}  // namespace

InputFile::InputFile(std::string path, uint64_t offset)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rb")) {
  if (!file_) throw FileError(path_, errno);
  if (offset > 0) Seek(offset);
}

void InputFile::Seek(uint64_t offset) {
  if (fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0) throw FileError(path_, errno);
}

size_t InputFile::Read(uint8_t* to, size_t size) {
  const size_t read = std::fread(to, 1, size, file_.get());
  if (std::ferror(file_.get()) != 0) throw FileError(path_, errno);
  return read;
}

std::string ReadWholeFile(const std::string& path, uint64_t most) {
  constexpr size_t kChunkSize = 64 << 10;
  InputFile file(path);
  ByteBuffer bytes;
  while (const size_t size = file.Read(bytes.Reserve(kChunkSize), kChunkSize)) {
    bytes.Resize(bytes.size() + size);
    if (bytes.size() > most)
      throw FileError(path, Fail(Code::kLimit, "it may have up to ", Plural(most, "byte")).error());
  }
  return std::string(AsText(bytes.bytes()));
}

std::vector<std::string> FilesBeside(const std::string& path) {
  const std::string_view folder = FolderOf(path);
  std::error_code ignored;  // A folder may be open for writing alone.
  std::vector<std::string> paths = NamesIn(folder.empty() ? "." : folder, ignored);
  for (std::string& name : paths) name.insert(0, folder);
  return paths;
}

FoundFiles FindFiles(std::span<const std::string> names) {
  FoundFiles found = {
      .lacks = [](uint32_t /*file*/, const std::string& name) { return !Exists(name); }};
  for (const std::string& name : names) AddName(name, found);
  return found;
}

Place WalkFrames(const std::string& path, Place from, uint64_t record, uint64_t offset) {
  std::error_code failure;
  const uint64_t size = fs::file_size(path, failure);
  if (failure) throw FileError(path, failure.value());
  InputFile file(path);
  std::vector<uint8_t> chunk(64 << 10);
  uint64_t begin = 0;  // The bytes from here up to `end` are in the chunk.
  uint64_t end = 0;
  Place at = from;
  for (; at.record < record && at.offset < offset && at.offset + kFrameOverhead <= size;
       ++at.record) {
    if (at.offset + kHeaderSize > end) {
      file.Seek(begin = at.offset);
      end = begin + file.Read(chunk.data(), chunk.size());
    }
    const uint8_t* header = chunk.data() + (at.offset - begin);
    if (at.offset + kHeaderSize > end || !IsValidHeader(header) ||
        StatedLength(header) > size - at.offset - kFrameOverhead)
      break;
    at.offset += kFrameOverhead + StatedLength(header);
  }
  return at;
}

}  // namespace tensorwire
