// TensorProto: what parses has as many elements as its shape says, and survives being written.

#include "fuzz.h"
#include "tensorwire/tensor/tensor_reader.h"
#include "tensorwire/tensor/tensor_writer.h"

namespace tensorwire::fuzz {

void Fuzz(std::string_view input) {
  const Result<Tensor> tensor = ParseTensor(AsBytes(input), {}, kLimits);
  if (!tensor.ok()) return;
  REQUIRE(static_cast<int64_t>(tensor->size()) == *ElementCount(tensor->shape));
  const Result<Buffer> written = SerializeTensor(*tensor);
  REQUIRE(written.ok());
  const Result<Tensor> again = ParseTensor(written->bytes(), tensor->dtype);
  REQUIRE(again.ok() && again->shape == tensor->shape);
  REQUIRE(AsText(SerializeTensor(*again)->bytes()) == AsText(written->bytes()));
}

}  // namespace tensorwire::fuzz
