#include "tensorwire/file/error.h"

#include <cctype>
#include <system_error>

namespace tensorwire {
namespace {

// Messages spell a limit as the manual does, maxRecordBytes, where Limits has max_record_bytes.
std::string WithMemberName(std::string message) {
  constexpr std::string_view kLead = "the limit max";
  const size_t lead = message.find(kLead);
  if (lead == std::string::npos) return message;
  for (size_t at = lead + kLead.size(); at < message.size(); ++at) {
    const auto letter = static_cast<unsigned char>(message[at]);
    if (std::isalpha(letter) == 0) break;
    if (std::isupper(letter) != 0)
      message.replace(at++, 1, {'_', static_cast<char>(std::tolower(letter))});
  }
  return message;
}

std::string Describe(const std::string& path, const Error& error) {
  std::string text = path.empty() ? "" : path + ": ";
  if (error.record)
    text += StrCat("record ", *error.record, error.offset ? StrCat(", offset ", *error.offset) : "",
                   ": ");
  return text + (error.code == Code::kLimit ? WithMemberName(error.message) : error.message);
}

}  // namespace

FileError::FileError(const std::string& path, const Error& error)
    : std::runtime_error(Describe(path, error)),
      path_(std::make_shared<std::string>(path)),
      code_(error.code),
      record_(error.record) {}

FileError::FileError(const std::string& path, int system_error)
    : std::runtime_error(path + ": " + std::generic_category().message(system_error)),
      path_(std::make_shared<std::string>(path)) {}

}  // namespace tensorwire
