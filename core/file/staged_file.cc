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

void StagedFile::PublishAll(std::deque<StagedFile>& files, std::span<const std::string> replaced) {
  namespace fs = std::filesystem;
  for (StagedFile& file : files) file.Write({}, true);
  std::vector<std::pair<fs::path, fs::path>> moves;
  std::vector<fs::path> old_files;
  std::error_code failure;
  const auto move = [&](const fs::path& from, const fs::path& to) {
    fs::rename(from, to, failure);
    if (!failure) return void(moves.emplace_back(from, to));
    const int cause = failure.value();
    for (auto undone = moves.rbegin(); undone != moves.rend(); ++undone)
      fs::rename(undone->second, undone->first, failure);
    throw FileError((from.filename().string().starts_with(".tensorwire-") ? to : from).string(),
                    cause);
  };
  const auto set_aside = [&](const fs::path& old) {
    move(old,
         old_files.emplace_back(old.parent_path() / StrCat(files[0].temporary_.filename().string(),
                                                           ".", old_files.size())));
  };
  // The old files go first, so that no reader finds a set of old and new shards. One file is
  // replaced in one step.
  for (const std::string& old : replaced) set_aside(old);
  for (const StagedFile& file : files) {
    if (files.size() > 1 && fs::is_regular_file(file.target_, failure)) set_aside(file.target_);
  }
  for (const StagedFile& file : files) move(file.temporary_, file.target_);
  for (StagedFile& file : files) file.temporary_.clear();
  for (const fs::path& old : old_files) fs::remove(old, failure);
}

}  // namespace tensorwire
