#include "tensorwire/file/paths.h"

#include <cerrno>
#include <charconv>

#include "tensorwire/file/error.h"

namespace tensorwire {
namespace {

const std::string& Checked(const std::string& path) {
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(path, failure);
  if (failure) throw FileError(path, failure.value());
  if (std::filesystem::is_directory(status)) throw FileError(path, EISDIR);
  return path;
}

}  // namespace

std::string ShardName(std::string_view stem, size_t index, size_t count) {
  const auto padded = [](size_t number) {
    const std::string digits = std::to_string(number);
    return std::string(5 - std::min<size_t>(digits.size(), 5), '0') + digits;
  };
  return StrCat(stem, "-", padded(index), "-of-", padded(count));
}

std::optional<Shard> ParseShard(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  const size_t middle = name.rfind("-of-");
  if (middle == std::string::npos || middle == 0) return std::nullopt;
  const size_t dash = name.find_last_not_of(kDigits, middle - 1);
  const std::string_view count = name.substr(middle + 4);
  if (dash == std::string::npos || name[dash] != '-' || middle - dash <= 5 || count.size() < 5 ||
      count.find_first_not_of(kDigits) != std::string::npos)
    return std::nullopt;
  Shard shard = {name.substr(0, dash), 0};
  std::from_chars(count.data(), count.data() + count.size(), shard.count);
  return shard;
}

Paths::Paths(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const size_t sign = name.rfind('@');
    const char* end = name.data() + name.size();
    size_t count = 0;
    const char* ending =
        sign == std::string::npos ? end : std::from_chars(&name[sign + 1], end, count).ptr;
    std::error_code ignored;
    if (count == 0 || std::filesystem::exists(name, ignored)) {
      files_.push_back(Checked(name));
      continue;
    }
    const size_t before = files_.size();
    for (size_t i = 0; i < count; ++i) {
      const std::string shard = ShardName(name.substr(0, sign), i, count) + ending;
      const bool is_there = std::filesystem::exists(shard, ignored);
      (is_there ? files_ : missing_).push_back(is_there ? Checked(shard) : shard);
    }
    if (files_.size() == before) throw FileError(missing_[missing_.size() - count], ENOENT);
  }
}

}  // namespace tensorwire
