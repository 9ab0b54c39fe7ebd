// Tensors as JSON for people.

#pragma once

#include "tensorwire/detect/stored_tensor.h"
#include "tensorwire/text/json_values.h"

namespace tensorwire {

// A list of {dtype, shape, values} with nested values, or of {dtype, denseShape, indices, values}.
void WriteStoredTensor(const StoredTensor& stored, JsonWriter& json);

// One of the first.
void WriteDenseTensor(const Tensor& tensor, JsonWriter& json, const StoredTensor* stored = nullptr);

}  // namespace tensorwire
