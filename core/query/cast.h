// The values of a feature as another kind.

#pragma once

#include "tensorwire/base/status.h"
#include "tensorwire/example/example_view.h"

namespace tensorwire {

// Numbers become the text that JSON has for them. Text must be a number to become one, and only a
// whole number becomes an int64; anything else is a failure. A float is rounded.
Result<Array> Cast(const FeatureView& feature, Kind kind);

}  // namespace tensorwire
