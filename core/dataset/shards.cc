#include "tensorwire/dataset/shards.h"

#include <charconv>

#include "tensorwire/dataset/file_names.h"
#include "tensorwire/dataset/formats.h"
#include "tensorwire/example/name_table.h"

namespace tensorwire {
namespace {

constexpr size_t kLeastDigits = 5;

// Takes the digits off the start of `text`, and returns how many there were.
size_t TakeNumber(std::string_view& text, uint64_t& number) {
  const size_t size = std::min(text.find_first_not_of("0123456789"), text.size());
  if (std::from_chars(text.data(), text.data() + size, number).ec != std::errc()) return 0;
  text.remove_prefix(size);
  return size;
}

// Returns whether the name is new to the table.
bool AddName(NameTable& names, std::string_view name) {
  const size_t known = names.size();
  return *names.Intern(name) == known;
}

bool IsOfTable(const Shard& shard) {
  return FormatOfName(StrCat("x", shard.extension)) != Format::kTfRecord;
}

}  // namespace

std::optional<Shard> ParseShard(std::string_view name) {
  const size_t file = name.size() - FileOf(name).size();
  for (size_t dash = name.size(); dash-- > file;) {
    if (name[dash] != '-') continue;
    Shard shard = {name.substr(0, dash)};
    std::string_view rest = name.substr(dash + 1);
    if (TakeNumber(rest, shard.index) < kLeastDigits || !rest.starts_with("-of-")) continue;
    shard.extension = rest.substr(4);
    shard.width = TakeNumber(shard.extension, shard.count);
    if (shard.width >= kLeastDigits) return shard;
  }
  return std::nullopt;
}

std::string ShardName(std::string_view stem, uint64_t index, uint64_t count, size_t width) {
  return StrCat(stem, "-", ZeroPadded(index, width), "-of-", ZeroPadded(count, width));
}

std::string TableShardName(std::string_view path, uint64_t index, uint64_t count) {
  const bool has_extension = FormatOfName(path) != Format::kTfRecord;
  const std::string_view stem =
      has_extension ? path.substr(0, WithoutCompression(path).rfind('.')) : path;
  return StrCat(ShardName(stem, index, count), path.substr(stem.size()));
}

bool IsShardOf(std::string_view name, std::string_view path) {
  const std::optional<Shard> shard = ParseShard(FileOf(name));
  return shard && (shard->extension.empty() || IsOfTable(*shard)) &&
         StrCat(shard->stem, shard->extension) == FileOf(path);
}

std::optional<Shard> ParseSetName(std::string_view name) {
  const size_t file = name.size() - FileOf(name).size();
  for (size_t sign = name.size(); sign-- > file;) {
    Shard set = {.stem = name.substr(0, sign), .extension = name.substr(sign + 1)};
    if (name[sign] == '@' && TakeNumber(set.extension, set.count) > 0) return set;
  }
  return std::nullopt;
}

Result<std::vector<std::string>> ShardsOfSet(std::string_view name,
                                             std::span<const std::string> files) {
  const std::optional<Shard> wanted = ParseSetName(name);
  std::vector<std::string> shards;
  NameTable extensions;
  std::vector<Shard> data;
  std::vector<Shard> companions;
  for (const std::string& file : files) {
    const std::optional<Shard> shard = ParseShard(file);
    if (!wanted || !shard || shard->stem != wanted->stem || shard->count != wanted->count ||
        IsBeingCopied(file) ||
        (!wanted->extension.empty() && shard->extension != wanted->extension))
      continue;
    shards.push_back(file);
    if (AddName(extensions, shard->extension))
      (IsCompanionName(file) ? companions : data).push_back(*shard);
  }
  const std::vector<Shard>& sets = data.empty() ? companions : data;
  if (sets.size() < 2) return shards;
  std::string found;
  std::string choices;
  for (const Shard& set : sets) {
    const bool is_bare = set.extension.empty();
    found += StrCat(found.empty() ? "" : " and ", is_bare ? "none" : Quoted(set.extension));
    choices +=
        StrCat(choices.empty() ? "" : " or ",
               is_bare ? StrCat("'", set.stem, "-*-of-", ZeroPadded(set.count, set.width), "'")
                       : set.SetName());
  }
  return InvalidArgument("its shards have ", sets.size(), " extensions, ", found,
                         ", and would be read as many times; name one set, as ", choices);
}

std::string BaseName(std::string_view name) {
  const std::optional<Shard> shard = ParseShard(name);
  if (!shard) return std::string(WithoutCompression(name));
  return std::string(
      WithoutCompression(StrCat(shard->stem, IsOfTable(*shard) ? shard->extension : "")));
}

std::string NamesOfCopies(std::span<const std::string> files) {
  NameTable copies;
  std::string names;
  for (const std::string& file : files) {
    const std::optional<Shard> shard = ParseShard(file);
    const std::string copy = shard ? shard->SetName() : file;
    if (AddName(copies, copy)) names += StrCat(names.empty() ? "" : " and ", copy);
  }
  return names;
}

std::vector<std::string> CopiesBeside(std::string_view path, uint64_t shards,
                                      std::span<const std::string> files) {
  const std::string_view own = FileOf(path);
  const std::optional<Shard> own_shard = shards > 0 ? std::nullopt : ParseShard(own);
  const std::string first = shards > 0 ? ShardName(own, 0, 1) : std::string(own);
  const std::string own_set = own_shard ? own_shard->SetName() : StrCat(own, "@", shards);
  const bool is_table = FormatOfName(own) != Format::kTfRecord;
  const auto is_copy = [&](std::string_view name) {
    if (name == own) return shards > 0;
    if (BaseName(name) != BaseName(first)) return false;
    const std::optional<Shard> shard = ParseShard(name);
    if (!shard) return shards > 0 || own_shard.has_value();
    if (is_table && shard->count == shards && IsShardOf(name, own)) return false;
    // A set may be written a shard at a time.
    return (is_table || !IsCompanionName(name)) && !IsBeingCopied(name) &&
           shard->SetName() != own_set;
  };
  std::vector<std::string> copies;
  for (const std::string& file : files) {
    if (is_copy(FileOf(file))) copies.push_back(file);
  }
  return copies;
}

Replacement ReplacementOf(std::string_view path, std::span<const std::string> copies,
                          bool overwrite) {
  Replacement result;
  std::vector<std::string> staying;
  bool are_old_shards = true;
  for (const std::string& file : copies) {
    const bool is_old_shard = IsShardOf(file, path);
    (is_old_shard && overwrite ? result.replaced : staying).push_back(file);
    are_old_shards &= is_old_shard;
  }
  if (staying.empty()) return result;
  result.staying = {
      Warning::kDoubledFiles,
      StrCat(NamesOfCopies(staying), " would stay beside the new ", path,
             ", and a reader of the folder would get the records of both; ",
             are_old_shards ? "--overwrite replaces it" : "remove it, or choose another name"),
      staying};
  return result;
}

}  // namespace tensorwire
