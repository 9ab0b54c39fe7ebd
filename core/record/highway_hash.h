// The 64-bit HighwayHash, under the key that Riegeli's files use.

#pragma once

#include "tensorwire/base/bytes.h"

namespace tensorwire {

uint64_t RiegeliHash(Bytes bytes);

}  // namespace tensorwire
