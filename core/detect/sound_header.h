// Whether bytes are a sound file, going by how they begin.

#pragma once

#include <optional>

#include "tensorwire/base/bytes.h"

namespace tensorwire {

// The format's usual file ending, such as "wav".
std::optional<std::string_view> SoundFormatOf(Bytes bytes);

}  // namespace tensorwire
