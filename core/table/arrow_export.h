// Our Arrays through Arrow's C data interface. Only booleans are copied. They may have any dtype
// that Arrow has. Whoever gets the result must release it.

#pragma once

#include "tensorwire/array/array.h"
#include "tensorwire/table/arrow_abi.h"

namespace tensorwire {

// What an Array does not say of a column.
struct ColumnTraits {
  bool is_text = false;        // Its strings are UTF-8.
  std::vector<int64_t> shape;  // If any, its fixed lists are Arrow's fixed_shape_tensor.
};

std::string ArrowFormatOf(const Array& array, bool is_text = false);
// Only the type of `table` counts. `traits` are of its first columns.
ArrowSchema ExportArrowSchema(const Array& table, std::span<const ColumnTraits> traits = {});
ArrowArray ExportArrowArray(const Array& array);

}  // namespace tensorwire
