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
  const std::string& path() const { return *path_; }
  // Nothing for a failure of the system.
  std::optional<Code> code() const { return code_; }
  std::optional<uint64_t> record() const { return record_; }

 private:
  std::shared_ptr<const std::string> path_;  // Copying an exception must not throw.
  std::optional<Code> code_;
  std::optional<uint64_t> record_;
};

}  // namespace tensorwire
