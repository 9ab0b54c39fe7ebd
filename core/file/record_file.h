// Any record by its number:
//
//   RecordFile records("train@4");
//   Use(records.Example(records.size() - 1).Floats("embedding"));

#pragma once

#include "tensorwire/file/example_ref.h"
#include "tensorwire/file/options.h"
#include "tensorwire/file/paths.h"

namespace tensorwire {

class RecordFile {
 public:
  // Reads the files once to index them. Of the options, `where` and those about damage,
  // compression, limits and allowances count. In a compressed file, a jump costs decompressing
  // about 8 MiB at most.
  explicit RecordFile(const Paths& paths, const FileOptions& options = {});
  RecordFile(RecordFile&&) noexcept;
  RecordFile& operator=(RecordFile&&) noexcept;
  ~RecordFile();

  // How many records are intact and are kept, in all the files.
  uint64_t size() const;
  // These two check the record's CRCs again. What they give lasts until the next call of either.
  std::string_view Get(uint64_t index);
  const ExampleRef& Example(uint64_t index);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tensorwire
