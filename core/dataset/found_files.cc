#include "tensorwire/dataset/found_files.h"

#include "tensorwire/dataset/file_names.h"
#include "tensorwire/dataset/shards.h"
#include "tensorwire/example/name_table.h"

namespace tensorwire {
namespace {

using Group = std::vector<uint32_t>;

// In the order of their first files. A file with an empty key is in none.
std::vector<Group> GroupBy(std::span<const uint32_t> files,
                           const std::function<std::string(uint32_t)>& key_of) {
  NameTable keys;
  std::vector<Group> groups;
  for (const uint32_t file : files) {
    const std::string key = key_of(file);
    if (key.empty()) continue;
    const NameId group = *keys.Intern(key);
    groups.resize(keys.size());
    groups[group].push_back(file);
  }
  return groups;
}

std::vector<std::string> Distinct(const Group& files,
                                  const std::function<std::string(uint32_t)>& name_of) {
  std::vector<std::string> names;
  for (const Group& same : GroupBy(files, name_of)) names.push_back(name_of(same[0]));
  return names;
}

void CheckSet(const FoundFiles& found, const Group& set, std::vector<Warning>& warnings) {
  constexpr size_t kNamesInMessage = 5;
  const FoundFile& first = found.files[set[0]];
  if (set.size() == 1 && !first.search) return;  // One shard that is named alone is meant.
  const Shard shard = *ParseShard(first.name);
  NameTable present;
  for (const uint32_t file : set) {
    const uint64_t index = ParseShard(found.files[file].name)->index;
    if (index < shard.count) static_cast<void>(present.Intern(StrCat(index)));
  }
  std::vector<std::string> left_out;
  std::vector<std::string> gone;
  for (uint64_t i = 0; i < shard.count && left_out.size() < Warning::kMostFiles; ++i) {
    if (present.Find(StrCat(i))) continue;
    left_out.push_back(StrCat(ShardName(shard.stem, i, shard.count, shard.width), shard.extension));
    if (found.lacks(set[0], left_out.back())) gone.push_back(left_out.back());
  }
  if (left_out.empty()) return;
  // Names that leave out a shard which exists were chosen. All those that exist may be a shell's
  // glob.
  const bool is_missing = first.search ? !gone.empty() : gone.size() == left_out.size();
  const std::vector<std::string>& files = is_missing ? gone : left_out;
  const uint64_t total = shard.count - present.size() - (left_out.size() - files.size());
  warnings.push_back(
      {is_missing ? Warning::kMissingShards : Warning::kSomeShards,
       StrCat(Plural(total, "shard"), is_missing ? " missing: " : " not among the inputs: ",
              JoinedNames(files, ", ", kNamesInMessage), total > kNamesInMessage ? ", …" : ""),
       files});
}

void CheckStem(const FoundFiles& found, const Group& files, std::vector<Warning>& warnings) {
  std::vector<std::string> names;
  bool has_shards = false;
  for (const uint32_t file : files)
    has_shards |= ParseShard(names.emplace_back(found.files[file].name)).has_value();
  if (!has_shards || NamesOfCopies(names) == NamesOfCopies({names.data(), 1})) return;
  warnings.push_back({Warning::kDoubledFiles,
                      NamesOfCopies(names) + " have one stem, so records may be read twice; remove "
                                             "all but one, or name the one to read",
                      names});
}

// Whoever gives the same name twice means that, and so does whoever names a file and a link to it.
void CheckIdentities(const FoundFiles& found, std::span<const uint32_t> files,
                     std::vector<Warning>& warnings) {
  const auto name_of = [&](uint32_t i) { return found.files[i].name; };
  const auto way_to = [&](uint32_t i) {
    const FoundFile& file = found.files[i];
    return file.search ? StrCat(file.name, " in ", found.searches[*file.search].name) : file.name;
  };
  Warning warning = {Warning::kDoubledFiles};
  size_t others = 0;
  for (const Group& same : GroupBy(files, [&](uint32_t i) {
         return found.files[i].size > 0U ? found.files[i].identity : "";
       })) {
    bool was_searched = false;
    for (const uint32_t file : same) was_searched |= found.files[file].search.has_value();
    if (!was_searched || same.size() == 1) continue;
    std::vector<std::string> names = Distinct(same, name_of);
    if (names.size() == 1) names = Distinct(same, way_to);
    if (names.size() == 1) continue;
    if (warning.files.empty()) {
      warning.message =
          JoinedNames(names, " and ") + " are one file, so its records are read twice";
    } else {
      ++others;
    }
    warning.files.insert(warning.files.end(), names.begin(), names.end());
  }
  if (others > 0) warning.message += ", like those of " + Plural(others, "other file");
  if (!warning.files.empty()) warnings.push_back(std::move(warning));
}

}  // namespace

void AddShardWarnings(const FoundFiles& found, std::span<const uint32_t> files,
                      const std::function<bool(uint32_t file)>& is_listed,
                      std::vector<Warning>& warnings) {
  const auto set_of = [&](uint32_t i) {
    const std::optional<Shard> shard = ParseShard(found.files[i].name);
    return shard && !is_listed(i) ? shard->SetName() : "";
  };
  const auto stem_of = [&](uint32_t i) {
    const FoundFile& file = found.files[i];
    // Whoever names two sets, one after the other, means both.
    const bool is_named_set = file.search && ParseSetName(found.searches[*file.search].name);
    return is_named_set ? "" : BaseName(file.name);
  };
  for (const Group& set : GroupBy(files, set_of)) CheckSet(found, set, warnings);
  for (const Group& same : GroupBy(files, stem_of)) CheckStem(found, same, warnings);
  CheckIdentities(found, files, warnings);
}

Warning WrongLength(const std::string& name, uint64_t records, uint64_t expected) {
  return {Warning::kShardLength,
          StrCat(name, " has ", Plural(records, "record"), ", and ", kTfdsInfo, " says ",
                 Grouped(expected)),
          {name}};
}

}  // namespace tensorwire
