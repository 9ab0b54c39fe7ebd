// The standard library lacks three things that are needed here: wide names for fopen on Windows,
// offsets of 64 bits, and waiting for the disk.

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "tensorwire/file/error.h"
#include "tensorwire/file/storage.h"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace tensorwire {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
std::FILE* OpenStream(const fs::path& path, const std::string& mode) {
  return _wfopen(path.c_str(), fs::path(mode + "N").c_str());
}
int SeekStream(std::FILE* file, uint64_t offset) { return _fseeki64(file, offset, SEEK_SET); }
int SyncStream(std::FILE* file) { return _commit(_fileno(file)); }
#else
std::FILE* OpenStream(const fs::path& path, const std::string& mode) {
  return std::fopen(path.c_str(), (mode + "e").c_str());
}
int SeekStream(std::FILE* file, uint64_t offset) { return fseeko(file, offset, SEEK_SET); }
int SyncStream(std::FILE* file) { return fsync(fileno(file)); }
#endif

fs::path PathFromUtf8(const std::string& text) { return std::u8string(text.begin(), text.end()); }

std::string Utf8Of(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

void ThrowIfFailed(const std::string& name, const std::error_code& failure) {
  if (failure) throw FileError(name, failure.default_error_condition().value());
}

// It has no buffer, since all reads and writes are large. No other program inherits it.
class OpenFile : public InputFile {
 public:
  OpenFile(const fs::path& path, std::string name, const std::string& mode)
      : name_(std::move(name)), file_(OpenStream(path, mode)) {
    Check(file_ != nullptr);
    static_cast<void>(std::setvbuf(file_.get(), nullptr, _IONBF, 0));
  }

  void MoveTo(uint64_t offset) {
    if (offset != position_) Check(SeekStream(file_.get(), offset) == 0);
    position_ = offset;
  }

  size_t Read(uint64_t offset, uint8_t* to, size_t size) override {
    MoveTo(offset);
    size_t done = 0;
    do {
      std::clearerr(file_.get());
      done += std::fread(to + done, 1, size - done, file_.get());
    } while (std::ferror(file_.get()) != 0 && errno == EINTR);
    position_ = offset + done;
    Check(std::ferror(file_.get()) == 0);
    return done;
  }

  void WriteAndClose(Bytes bytes, bool syncs) {
    Check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
    Check(!syncs || SyncStream(file_.get()) == 0);
    Check(std::fclose(file_.release()) == 0);
  }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  };

  void Check(bool has_succeeded) const {
    if (!has_succeeded) throw FileError(name_, errno);
  }

  std::string name_;
  std::unique_ptr<std::FILE, Closer> file_;
  uint64_t position_ = 0;
};

// It is open only during a call, so there may be any number of these. A link is followed.
class DiskDraft : public Draft {
 public:
  DiskDraft(const fs::path& path, std::string name, const std::string& hidden_name)
      : name_(std::move(name)) {
    std::error_code failure;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, failure), failure);
    ThrowIfFailed(name_, failure);
    const fs::file_status old = fs::status(real, failure);
    if (fs::exists(old) && !fs::is_regular_file(old))
      throw FileError(name_,
                      InvalidArgument("it is not a regular file, so it is not replaced").error());
    // A file that may not be written is not replaced either.
    if (fs::exists(old)) OpenFile(real, name_, "ab").WriteAndClose({}, false);
    path_ = real.parent_path() / hidden_name;
    OpenFile(path_, name_, "wbx").WriteAndClose({}, false);
    if (fs::exists(old)) fs::permissions(path_, old.permissions() & fs::perms::all, failure);
    target = Utf8Of(real);
    hidden = Utf8Of(path_);
  }
  DiskDraft(const DiskDraft&) = delete;
  DiskDraft& operator=(const DiskDraft&) = delete;
  ~DiskDraft() override {
    std::error_code ignored;
    if (!is_published) fs::remove(path_, ignored);
  }

  void Append(Bytes bytes) override { Write(bytes, false); }
  void Finish() override { Write({}, true); }

 private:
  // Opening to append would make the file anew if someone had removed it, and hide the loss.
  void Write(Bytes bytes, bool syncs) {
    OpenFile file(path_, name_, "r+b");
    file.MoveTo(size_);
    file.WriteAndClose(bytes, syncs);
    size_ += bytes.size();
  }

  std::string name_;
  fs::path path_;
  uint64_t size_ = 0;
};

class DiskStorage : public Storage {
 public:
  explicit DiskStorage(const std::string& base) : base_(PathFromUtf8(base)) {}

  bool IsLocal() const override { return true; }

  std::optional<Entry> Find(const std::string& name) override {
    std::error_code failure;
    const fs::path path = At(name);
    const fs::file_status status = fs::status(path, failure);
    if (failure == std::errc::permission_denied) ThrowIfFailed(name, failure);
    if (!fs::exists(status)) return std::nullopt;
    if (fs::is_directory(status)) return Entry{true, {}, Utf8Of(fs::canonical(path, failure))};
    if (!fs::is_regular_file(status)) return Entry();
    const uint64_t size = fs::file_size(path, failure);
    const auto time = fs::last_write_time(path, failure).time_since_epoch().count();
    return Entry{false, size, Utf8Of(fs::canonical(path, failure)),
                 StrCat(size, " ", static_cast<int64_t>(time))};
  }

  std::vector<std::string> NamesIn(const std::string& folder) override {
    std::vector<std::string> names;
    std::error_code failure;
    for (fs::directory_iterator entry(At(folder), failure);
         !failure && entry != fs::directory_iterator(); entry.increment(failure))
      names.push_back(Utf8Of(entry->path().filename()));
    ThrowIfFailed(folder, failure);
    return names;
  }

  std::unique_ptr<InputFile> Open(const std::string& path, Access /*access*/) override {
    return std::make_unique<OpenFile>(At(path), path, "rb");
  }

  std::unique_ptr<Draft> BeginDraft(const std::string& path,
                                    const std::string& hidden_name) override {
    return std::make_unique<DiskDraft>(At(path), path, hidden_name);
  }

  void Rename(const std::string& from, const std::string& to) override {
    std::error_code failure;
    fs::rename(At(from), At(to), failure);
    ThrowIfFailed(PathFromUtf8(from).filename().native()[0] == '.' ? to : from, failure);
  }

  void Remove(const std::string& path) override {
    std::error_code failure;
    fs::remove(At(path), failure);
    ThrowIfFailed(path, failure);
  }

 private:
  fs::path At(const std::string& name) const {
    if (name.find('\0') != std::string::npos) throw FileError(name, EINVAL);
    return name.empty() ? fs::path() : base_ / PathFromUtf8(name);
  }

  fs::path base_;
};

}  // namespace

std::shared_ptr<Storage> Disk(const std::string& base) {
  return std::make_shared<DiskStorage>(base);
}

}  // namespace tensorwire
