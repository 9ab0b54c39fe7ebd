// How everything in this folder fails. A loop has no place to return a Status to, and damage must
// not go unnoticed, so unlike the rest of the core it throws.

#pragma once

#include <stdexcept>

#include "tensorwire/base/status.h"

namespace tensorwire {

// what() reads as "train.tfrecord: record 8, offset 976: the payload CRC does not match".
class FileError : public std::runtime_error {
 public:
  FileError(const std::string& path, const Error& error);
  // A failure of the system, with its errno.
  FileError(const std::string& path, int system_error);

  // Empty if it is about no one file.
  const std::string& path() const { return details_->path; }
  // Nothing for a failure of the system.
  std::optional<Code> code() const;
  std::optional<uint64_t> record() const { return error().record; }
  // The cause and its place. For a failure of the system, only the message counts.
  const Error& error() const { return details_->error; }

 private:
  struct Details {
    std::string path;
    Error error;
    bool is_of_system = false;
  };

  explicit FileError(Details details);

  std::shared_ptr<const Details> details_;  // Copying an exception must not throw.
};

// These throw a failure as a FileError about `path`.
inline void Require(const Status& status, const std::string& path = "") {
  if (!status.ok()) throw FileError(path, status.error());
}
template <typename T>
T Checked(Result<T> result, const std::string& path = "") {
  if (!result.ok()) throw FileError(path, result.error());
  return std::move(*result);
}

}  // namespace tensorwire
