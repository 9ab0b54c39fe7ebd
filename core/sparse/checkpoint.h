// The saved position of an iterator over slices. People store these, so the format and the hash
// behind it can change only with the version. docs/formats.md has the layout.

#pragma once

#include "tensorwire/sparse/sparse_tensor.h"

namespace tensorwire {

// A hash of the dtype, shape, indices and values. It guards against mistakes, not against forgery.
uint64_t Fingerprint(const SparseTensor& sparse);

Buffer SaveCheckpoint(uint64_t fingerprint, int64_t next_row);

// The next row, if the checkpoint is intact and was saved for this fingerprint.
Result<int64_t> RestoreCheckpoint(Bytes checkpoint, uint64_t fingerprint, int64_t cardinality);

}  // namespace tensorwire
