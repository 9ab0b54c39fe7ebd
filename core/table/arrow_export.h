// Our Arrays through Arrow's C data interface, without a copy. They may be structs, lists, int64,
// float32, binary or null. Whoever gets the result must release it.

#pragma once

#include "tensorwire/array/array.h"
#include "tensorwire/table/arrow_abi.h"

namespace tensorwire {

const char* ArrowFormatOf(const Array& array);
// Only the type of `type` counts.
ArrowSchema ExportArrowSchema(const Array& type, const std::string& name);
ArrowArray ExportArrowArray(const Array& array);

}  // namespace tensorwire
