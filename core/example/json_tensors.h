// Tensors as JSON for people.

#pragma once

#include "tensorwire/example/json_values.h"
#include "tensorwire/example/stored_tensor.h"

namespace tensorwire {

// A list of {dtype, shape, values} with nested values, or of {dtype, denseShape, indices, values}.
void WriteStoredTensor(const StoredTensor& stored, JsonWriter& json);

}  // namespace tensorwire
