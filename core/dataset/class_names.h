// Lets a filter say label = "cat" where metadata names the classes that a feature's numbers stand
// for.

#pragma once

#include "tensorwire/detect/declared_tensor.h"

namespace tensorwire {

// The expression with each such name replaced by its number. Fails for a name that no class has.
Result<std::string> WithClassNumbers(std::string_view expression,
                                     std::span<const DeclaredTensor> declared,
                                     const Limits& limits);

}  // namespace tensorwire
