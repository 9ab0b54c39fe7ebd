// Tensors as JSON for people.

#pragma once

#include "tensorwire/example/stored_tensor.h"
#include "tensorwire/json/json_values.h"

namespace tensorwire {

// A list of {dtype, shape, values} with nested values, or of {dtype, denseShape, indices, values}.
void WriteStoredTensor(const StoredTensor& stored, JsonWriter& json);

}  // namespace tensorwire
