// The core's Storage, from the package's class Files (_files.py). Local files are left to the
// disk, so that reading them never needs the GIL.

#pragma once

#include "boundary.h"
#include "tensorwire/file/storage.h"

namespace tensorwire::py {

std::shared_ptr<Storage> StorageFrom(nb::handle files);

}  // namespace tensorwire::py
