// Features in the dtypes and shapes that are declared for them, or that their records store, for a
// host whose language has arrays of any rank.

#pragma once

#include "tensorwire/detect/record_tensors.h"

namespace tensorwire {

struct ShapeOptions {
  bool IsNeeded() const { return finds_tensors || !declared.empty(); }

  std::vector<DeclaredTensor> declared;  // In the byte order of their names.
  bool finds_tensors = false;            // Also those that names and content suggest.
  Limits limits;
};

// One record's value under one name. It takes the place of its `features`.
struct ShapedValue : StoredTensor {
  // If not, it is one tensor. The steps of a declared sequence are one, if they have one shape.
  bool is_list = false;
};

// Of the record that the parser has. The options must outlive them. Fails if one does not fit.
Result<std::vector<ShapedValue>> ShapedValuesOf(const ExampleParser& parser,
                                                const ShapeOptions& options);

// The values of many records under one name. Its form follows from the declaration, and never from
// the sizes that the records happen to have.
struct ShapedColumn {
  enum class Form : uint8_t {
    kDense,   // `values` has the records as its first dimension,
    kSparse,  // or `sparse` has.
    kRagged,  // `rows` cuts the first dimension of `values` into records.
    kEach,    // A value for each record.
  };

  std::string name;
  Form form = Form::kEach;
  Tensor values;
  SparseTensor sparse;
  Array rows;
  std::vector<std::optional<ShapedValue>> each;
};

class ShapedColumnBuilder {
 public:
  // Both must outlive it. It has the declared columns among the `selected`, by default all, even
  // where no record has them.
  ShapedColumnBuilder(const ShapeOptions& options,
                      const std::optional<std::vector<std::string>>& selected);

  // Add may follow with the same values, unless this fails. A dense or sparse column needs a value
  // in every record.
  Status Prepare(std::span<const ShapedValue> values);
  void Add(std::vector<ShapedValue> values);
  std::vector<ShapedColumn> Finish();

 private:
  struct Column {
    ShapedColumn::Form form = ShapedColumn::Form::kEach;
    DType dtype = DType::kFloat32;
    Shape inner;  // Without the records, and without a first dimension that varies.
    size_t rows = 0;
    int64_t length = 0;  // Of the first dimension of a ragged one.
    ValuesBuilder values;
    ListBuilder lists;
    ByteBuffer indices;
    std::vector<std::optional<ShapedValue>> each;
  };

  Column& Begin(const std::string& name, const DeclaredTensor* declared, const ShapedValue* first);

  const ShapeOptions& options_;
  const std::optional<std::vector<std::string>>& selected_;
  NameTable names_;
  std::vector<Column> columns_;  // By names_.
  size_t rows_ = 0;
};

}  // namespace tensorwire
