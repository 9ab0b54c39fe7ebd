// Tables on their way into the core.

#pragma once

#include "boundary.h"
#include "tensorwire/file/import.h"

namespace tensorwire::py {

// Without `on_records`.
ImportOptions ImportOptionsFrom(const nb::dict& options);

// `open` gives anything that has `__arrow_c_stream__`.
ArrowSource ArrowSourceFrom(std::string name, nb::handle open, std::optional<uint64_t> rows);

}  // namespace tensorwire::py
