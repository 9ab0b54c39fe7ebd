// A table whose columns are a row schema's fields, and then tensors as typed values.
//
//   dense   a fixed list of all its elements, if IsFixedShape; else a list for each dimension
//   sparse  a struct of indices, values and dense_shape
//
// Either is in one more list if `is_list`. A complex number is a pair, and bfloat16 is float32.

#pragma once

#include "tensorwire/base/budget.h"
#include "tensorwire/table/table_builder.h"
#include "tensorwire/table/tensor_survey.h"

namespace tensorwire {

// Marks the fields that are declared as uint64.
RowSchema WithUnsigned(RowSchema schema, std::span<const DeclaredTensor> declared);

// Whether each of so many records has one tensor of plain numbers, all of one shape.
bool IsFixedShape(const TensorColumn& column, uint64_t records);
// Whether it is also marked as Arrow's fixed_shape_tensor. For a vector that would say nothing, and
// some readers refuse the mark.
inline bool IsArrowTensor(const TensorColumn& column, uint64_t records) {
  return column.shape.size() > 1 && IsFixedShape(column, records);
}

class TensorTable : public Sink {
 public:
  // `records` is how many the survey has seen. The rest is as for a TableBuilder.
  TensorTable(RowSchema schema, std::span<const std::string> as_printed,
              std::vector<TensorColumn> columns, uint64_t records, TensorOptions options,
              BatchSize size);

  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return plain_.rows() >= size_.rows || bytes_ >= size_.bytes; }
  Array FinishTable();

 private:
  // Lists in lists around some values.
  struct Nested {
    void Add(const Tensor& tensor);
    Array Finish(DType dtype);

    std::vector<ListBuilder> lists;
    ValuesBuilder values;
  };
  struct Column : TensorColumn {
    bool is_fixed = false;
    ListBuilder tensors;        // Those of each record, even where that is always one.
    std::vector<Nested> parts;  // One, or the three of a sparse tensor.
  };

  static Array Finish(Column& column, size_t rows);

  TensorOptions options_;
  BatchSize size_;
  std::vector<Column> columns_;
  TableBuilder plain_;
  ExampleParser
      plain_parser_;  // It selects the schema's fields, which this sink's parser must not.
  size_t bytes_ = 0;
};

}  // namespace tensorwire
