// Dense arrays as records, one for each index of their first axis. A dtype that a list holds
// exactly becomes a list, with NAME/shape where its length does not tell the shape; any other
// becomes a serialized tensor.

#pragma once

#include "tensorwire/matrix/npy.h"
#include "tensorwire/table/record_block.h"

namespace tensorwire {

struct NamedArray {
  std::string name;
  NpyHeader header;
  Kind cast = Kind::kNone;  // To int64 or float, it makes a list of any real numbers.
};

class DenseRowEncoder {
 public:
  // Fails unless there is an array, all have one first dimension, and a row fits a record.
  static Status Check(std::span<const NamedArray> arrays, const Limits& limits);
  // The features that the records have.
  static std::vector<std::string> NamesOf(std::span<const NamedArray> arrays);

  DenseRowEncoder(std::vector<NamedArray> arrays, const Limits& limits)
      : arrays_(std::move(arrays)), records_({}, limits) {}

  // `pieces` has the stored elements of so many rows of each array, as an array of only those rows
  // would store them.
  Result<Array> Encode(size_t rows, std::span<const Buffer> pieces);

 private:
  std::vector<NamedArray> arrays_;
  RecordBlock records_;
};

}  // namespace tensorwire
