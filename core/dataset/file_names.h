// What the name of an output promises about its content.

#pragma once

#include "tensorwire/record/record.h"

namespace tensorwire {

// gzip for .gz, zlib for .zz, .zlib and .deflate, and otherwise none.
Compression CompressionOfName(std::string_view name);

// Fails if a TFRecord file of this name would be taken for something else: another format, or a
// shard set. Any extension that is not known may be a TFRecord file's.
Status CheckTfRecordName(std::string_view name);

}  // namespace tensorwire
