// The general half of Example decoding: Protobuf-lite says what a record means, and writes that
// meaning again in the ordinary shape that ExampleScanner takes.

#pragma once

#include "tensorwire/example/example_scanner.h"

namespace tensorwire {

struct NormalRecord {
  Buffer bytes;
  bool had_unknown_fields = false;
};

// Nothing if the record is not a valid message.
std::optional<NormalRecord> Normalize(Bytes record, Message message);

}  // namespace tensorwire
