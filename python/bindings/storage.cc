#include "storage.h"

namespace tensorwire::py {
namespace {

class PythonInput : public InputFile {
 public:
  explicit PythonInput(nb::handle input) : input_(input) {}

  // The bytes are copied, since Python could keep a view of the core's memory for too long.
  size_t Read(uint64_t offset, uint8_t* to, size_t size) override {
    const nb::gil_scoped_acquire gil;
    const nb::object bytes = input_.get().attr("read")(offset, size);
    const Bytes read = BytesOf(bytes).first(std::min(size, BytesOf(bytes).size()));
    Copy(read, to);
    return read.size();
  }

 private:
  Shared input_;
};

class PythonDraft : public Draft {
 public:
  explicit PythonDraft(nb::handle draft) : draft_(draft) {
    target = TextFrom(draft.attr("target"));
    hidden = TextFrom(draft.attr("hidden"));
  }
  PythonDraft(const PythonDraft&) = delete;
  PythonDraft& operator=(const PythonDraft&) = delete;
  ~PythonDraft() override {
    if (is_published || !nb::is_alive()) return;
    const nb::gil_scoped_acquire gil;
    const nb::error_scope pending;
    PyObject* const result = PyObject_CallMethod(draft_.get().ptr(), "discard", nullptr);
    result != nullptr ? Py_DecRef(result) : PyErr_WriteUnraisable(draft_.get().ptr());
  }

  void Append(Bytes bytes) override {
    const nb::gil_scoped_acquire gil;
    draft_.get().attr("append")(ToBytes(bytes));
  }
  void Finish() override {
    const nb::gil_scoped_acquire gil;
    draft_.get().attr("finish")();
  }

 private:
  Shared draft_;
};

class PythonStorage : public Storage {
 public:
  explicit PythonStorage(nb::handle files)
      : files_(files),
        disk_(Disk(TextFrom(files.attr("base")))),
        is_local_(nb::cast<bool>(files.attr("is_local"))) {}

  bool IsLocal() const override { return is_local_; }

  std::optional<Entry> Find(const std::string& path) override {
    if (IsOnDisk(path)) return disk_->Find(path);
    return At(path, [](nb::handle place) -> std::optional<Entry> {
      const nb::object entry = place.attr("find")();
      if (entry.is_none()) return std::nullopt;
      return Entry{nb::cast<bool>(entry[0]), nb::cast<std::optional<uint64_t>>(entry[1]),
                   TextFrom(entry[2]), TextFrom(entry[3])};
    });
  }

  std::vector<std::string> NamesIn(const std::string& folder) override {
    if (IsOnDisk(folder)) return disk_->NamesIn(folder);
    return At(folder, [](nb::handle place) { return TextsFrom(place.attr("names")()); });
  }

  std::optional<std::vector<std::string>> Glob(const std::string& pattern) override {
    const nb::gil_scoped_acquire gil;
    return TextsFrom(files_.get().attr("glob")(ToText(pattern)));
  }

  std::unique_ptr<InputFile> Open(const std::string& path, Access access) override {
    if (IsOnDisk(path)) return disk_->Open(path, access);
    return At(path, [&](nb::handle place) {
      return std::make_unique<PythonInput>(place.attr("open")(access == Access::kRandom));
    });
  }

  std::unique_ptr<Draft> BeginDraft(const std::string& path,
                                    const std::string& hidden_name) override {
    if (is_local_) return disk_->BeginDraft(path, hidden_name);
    return At(path, [&](nb::handle place) {
      return std::make_unique<PythonDraft>(place.attr("begin_draft")(hidden_name));
    });
  }

  void Rename(const std::string& from, const std::string& to) override {
    if (is_local_) return disk_->Rename(from, to);
    At(from, [&](nb::handle place) { place.attr("rename")(ToText(to)); });
  }

  void Remove(const std::string& path) override {
    if (is_local_) return disk_->Remove(path);
    At(path, [](nb::handle place) { place.attr("remove")(); });
  }

 private:
  template <typename Use>
  std::invoke_result_t<Use, nb::handle> At(const std::string& path, Use use) const {
    const nb::gil_scoped_acquire gil;
    return use(files_.get().attr("at")(ToText(path)));
  }

  bool IsOnDisk(const std::string& path) const {
    return is_local_ || At(path, [](nb::handle place) { return place.is_none(); });
  }

  Shared files_;
  std::shared_ptr<Storage> disk_;
  bool is_local_;
};

}  // namespace

std::shared_ptr<Storage> StorageFrom(nb::handle files) {
  return std::make_shared<PythonStorage>(files);
}

}  // namespace tensorwire::py
