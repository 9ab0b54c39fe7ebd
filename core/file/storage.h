// Where files are: on the disk, or wherever a host can reach. It is all that this folder asks of a
// file system. A failure is thrown, on the disk as a FileError.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tensorwire/base/bytes.h"

namespace tensorwire {

class InputFile {
 public:
  virtual ~InputFile() = default;
  // Returns how many bytes there were, which is fewer only at the end. A pipe takes no other offset
  // than the one at which the last read ended.
  virtual size_t Read(uint64_t offset, uint8_t* to, size_t size) = 0;
};

// A file that is being written under a hidden name. Unless it is published, it is removed with this
// object.
class Draft {
 public:
  virtual ~Draft() = default;
  virtual void Append(Bytes bytes) = 0;
  // Waits until all its bytes are stored.
  virtual void Finish() = 0;

  std::string target;  // What it is to replace.
  std::string hidden;
  bool is_published = false;
};

class Storage {
 public:
  struct Entry {
    bool is_folder = false;
    std::optional<uint64_t> size;  // Of a regular file.
    std::string identity;          // The same for all the names of one file or folder.
    std::string version;           // It changes when the file does.
  };
  enum class Access : uint8_t { kInOrder, kRandom };

  virtual ~Storage() = default;

  // Whether any thread may use it, and reading a file twice is cheap.
  virtual bool IsLocal() const { return false; }
  // Nothing if there is no such file or folder.
  virtual std::optional<Entry> Find(const std::string& path) = 0;
  // The last parts of the paths in a folder, in any order.
  virtual std::vector<std::string> NamesIn(const std::string& folder) = 0;
  // The files and folders that match. Nothing if this storage has no globs.
  virtual std::optional<std::vector<std::string>> Glob(const std::string& /*pattern*/) {
    return std::nullopt;
  }
  virtual std::unique_ptr<InputFile> Open(const std::string& path, Access access) = 0;

  // `hidden_name` is for the file that is written meanwhile, in the same folder.
  virtual std::unique_ptr<Draft> BeginDraft(const std::string& path,
                                            const std::string& hidden_name) = 0;
  virtual void Rename(const std::string& from, const std::string& to) = 0;
  virtual void Remove(const std::string& path) = 0;
};

// Paths are UTF-8. Relative ones begin at `base`, by default the working folder.
std::shared_ptr<Storage> Disk(const std::string& base = "");

}  // namespace tensorwire
