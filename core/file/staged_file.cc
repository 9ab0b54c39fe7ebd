#include "tensorwire/file/staged_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>

#include "tensorwire/file/error.h"

namespace tensorwire {

StagedFile::StagedFile(std::string path) : path_(std::move(path)) {
  std::error_code failure;
  target_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path_, failure), failure);
  if (failure) throw FileError(path_, failure.value());
  struct stat old = {};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    throw FileError(path_,
                    InvalidArgument("it is not a regular file, so it is not replaced").error());
  if (exists && access(target_.c_str(), W_OK) != 0) throw FileError(path_, errno);

  // The dot hides it from readers of the folder.
  const std::filesystem::path name =
      target_.parent_path() / StrCat(".tensorwire-", std::random_device()(), "-", getpid(), ".tmp");
  const int descriptor = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) throw FileError(path_, errno);
  if (exists) fchmod(descriptor, old.st_mode & 0777);
  close(descriptor);
  temporary_ = name;
}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void StagedFile::Write(Bytes bytes, bool syncs) {
  const int descriptor = open(temporary_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) throw FileError(path_, errno);
  int failure = 0;
  while (!bytes.empty() && failure == 0) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) bytes = bytes.subspan(written);
    if (written < 0 && errno != EINTR) failure = errno;
  }
  if (failure == 0 && syncs && fsync(descriptor) != 0) failure = errno;
  if (close(descriptor) != 0 && failure == 0) failure = errno;
  if (failure != 0) throw FileError(path_, failure);
}

void StagedFile::Publish() {
  if (rename(temporary_.c_str(), target_.c_str()) != 0) throw FileError(path_, errno);
  temporary_.clear();
}

}  // namespace tensorwire
