#include "tensorwire/file/error.h"

#include <cctype>
#include <system_error>

namespace tensorwire {
namespace {

// Messages spell a limit as the manual does, maxRecordBytes, where Limits has max_record_bytes.
Error WithMemberName(Error error) {
  std::string& message = error.message;
  constexpr std::string_view kLead = "the limit max";
  const size_t lead = message.find(kLead);
  if (error.code != Code::kLimit || lead == std::string::npos) return error;
  for (size_t at = lead + kLead.size(); at < message.size(); ++at) {
    const auto letter = static_cast<unsigned char>(message[at]);
    if (std::isalpha(letter) == 0) break;
    if (std::isupper(letter) != 0)
      message.replace(at++, 1, {'_', static_cast<char>(std::tolower(letter))});
  }
  return error;
}

std::string Describe(const std::string& path, const Error& error) {
  std::string text = path.empty() ? "" : path + ": ";
  if (error.record)
    text += StrCat("record ", *error.record, error.offset ? StrCat(", offset ", *error.offset) : "",
                   ": ");
  return text + error.message;
}

}  // namespace

FileError::FileError(Details details)
    : std::runtime_error(Describe(details.path, details.error)),
      details_(std::make_shared<Details>(std::move(details))) {}

FileError::FileError(const std::string& path, const Error& error)
    : FileError(Details{path, WithMemberName(error)}) {}

FileError::FileError(const std::string& path, int system_error)
    : FileError(Details{path, {.message = std::generic_category().message(system_error)}, true}) {}

std::optional<Code> FileError::code() const {
  return details_->is_of_system ? std::nullopt : std::optional(error().code);
}

}  // namespace tensorwire
