// The first pass of an export with tensors: one description of each, over all the records.

#pragma once

#include "tensorwire/base/archive.h"
#include "tensorwire/detect/record_tensors.h"
#include "tensorwire/example/sink.h"

namespace tensorwire {

struct TensorColumn {
  static constexpr int64_t kVaries = -1;

  void Transfer(Archive& archive) {
    archive(name, features, is_sparse, is_plain, dtype, shape, width, count, is_list, records,
            is_text, longest, array_length);
  }

  std::string name;
  std::vector<std::string> features;  // Those that it is made of.
  bool is_sparse = false;
  bool is_plain = true;  // It is only a feature's list of values.
  DType dtype = DType::kFloat32;
  Shape shape;           // A size may be kVaries.
  int64_t width = 0;     // The largest size of its last dimension.
  int64_t count = 0;     // How many tensors a record has, or kVaries.
  bool is_list = false;  // Whether that is ever other than one, or they are the steps of a list.
  uint64_t records = 0;  // How many have it.
  bool is_text = true;   // Whether its strings are all printable,
  uint64_t longest = 0;  // and the most bytes in one.
  // Where only the names of its features say that it is sparse, and they would stack as arrays: the
  // length that they have in every record. Otherwise kVaries.
  int64_t array_length = kVaries;
};

// What the exporters take for a record's tensors.
struct TensorOptions {
  Result<std::vector<StoredTensor>> Find(const ExampleParser& parser) const;

  std::vector<DeclaredTensor> declared;
  Limits limits;
  bool plain_lists = false;  // Any other feature counts as a vector too.
  // With that, features that are arrays of their own, though they could be parts of a sparse
  // tensor.
  std::vector<std::string> arrays;
};

class TensorSurvey : public Sink {
 public:
  explicit TensorSurvey(TensorOptions options) : options_(std::move(options)) {}

  Status Add(const Record& record, Payload payload) override;

  uint64_t records() const { return records_; }
  // In the order in which they first occur.
  const std::vector<TensorColumn>& columns() const { return columns_; }
  // Fails, with the first record at fault, if that column's tensors are invalid or have no one
  // type.
  Status Check(size_t column) const;

 private:
  TensorOptions options_;
  uint64_t records_ = 0;
  NameTable names_;
  std::vector<TensorColumn> columns_;  // These two are by names_.
  std::vector<Status> faults_;
};

// The record's tensor for the column, or null. Fails if the record has values there that make none,
// or if the tensor is not as the survey found it.
Result<const StoredTensor*> TensorFor(const TensorColumn& column,
                                      std::span<const StoredTensor> found,
                                      const ExampleParser& parser);

}  // namespace tensorwire
