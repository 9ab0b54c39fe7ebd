// The saved position of an iterator over slices. People store these, so the format and the hash
// behind it can change only with the version.
//
// Version 1 is 24 bytes, little-endian: "TWS", the version (1 byte), a hash of the tensor (8), the
// next row (8), and a check of all that (4).

#pragma once

#include "tensorwire/sparse/sparse_tensor.h"

namespace tensorwire {

// A hash of the dtype, shape, indices and values. It guards against mistakes, not against forgery.
uint64_t Fingerprint(const SparseTensor& sparse);

Buffer SaveCheckpoint(uint64_t fingerprint, int64_t next_row);

// The next row, if the checkpoint is intact and was saved for this fingerprint.
Result<int64_t> RestoreCheckpoint(Bytes checkpoint, uint64_t fingerprint, int64_t cardinality);

}  // namespace tensorwire
