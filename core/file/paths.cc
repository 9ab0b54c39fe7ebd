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
    for (size_t i = 0; i < count; ++i)
      files_.push_back(Checked(ShardName(name.substr(0, sign), i, count) + ending));
  }
}

}  // namespace tensorwire
