// The one answer to "which tensors does this record hold, and what is wrong with each?". Printing,
// statistics, checks, exports and the inspector all use it.

#pragma once

#include "tensorwire/detect/stored_tensor.h"
#include "tensorwire/example/example_parser.h"

namespace tensorwire {

// Of the record that the parser has, among the selected features. What is declared goes before what
// names and content suggest. Parts that do not fit are a tensor whose `invalid` has the cause.
// Fails only for a limit.
Result<std::vector<StoredTensor>> TensorsOf(const ExampleParser& parser,
                                            std::span<const DeclaredTensor> declared,
                                            const Limits& limits);

// Whether a feature with this name may make a tensor of others, as x_values and x/shape do.
bool NameSuggestsTensor(std::string_view name);

// For a job that needs the tensor's values: fails with its cause, if it has one.
Status CheckFits(const StoredTensor& stored);
// For one that passes its values on. That also fails for variants, and where the dtype is a guess.
Status CheckUsable(const StoredTensor& stored);

}  // namespace tensorwire
