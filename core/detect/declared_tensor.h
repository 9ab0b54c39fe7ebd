// Features whose dtype and shape are stated outside the record: by a user, or by TFDS's metadata.

#pragma once

#include "tensorwire/base/json.h"
#include "tensorwire/base/limits.h"
#include "tensorwire/example/name_table.h"
#include "tensorwire/tensor/tensor.h"

namespace tensorwire {

struct StoredTensor;

struct DeclaredTensor {
  enum class Encoding : uint8_t {
    kValues,  // The feature's values are the elements.
    kRaw,     // Each bytes value is the bare elements of one tensor. Numbers count as kValues.
    kZlib,    // Each is those elements, compressed.
  };

  std::string name;  // Empty for a whole record that is not an Example.
  DType dtype = DType::kFloat32;
  Shape shape;  // One size may be -1.
  Encoding encoding = Encoding::kValues;
  Shape image_shape;                 // If each element is an encoded image.
  std::vector<std::string> classes;  // If each is the number of one of these.
  // If any, it is a sparse tensor of these features: its indices, its values, and its shape unless
  // there are only two. Then nothing else but its name counts.
  std::vector<std::string> parts;
  bool is_sequence = false;  // In a raw encoding, each bytes value is one step of a sequence.
};

// As reports give it, without its name.
JsonValue DeclaredJson(const DeclaredTensor& declared);

// A value of a raw encoding.
Result<Tensor> DecodeDeclared(Bytes value, const DeclaredTensor& declared, const Limits& limits);

// Puts the declared tensors that the record has into `found`, in place of any that were guessed
// from the same features. `declared` is in the byte order of its names. One that does not fit
// gets a cause. Fails only for a limit.
Status ApplyDeclared(std::span<const DeclaredTensor> declared, const ExampleView& view,
                     const NameTable& names, const Limits& limits,
                     std::vector<StoredTensor>& found);

}  // namespace tensorwire
