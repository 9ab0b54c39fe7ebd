// Suggestions for a misspelled name.

#pragma once

#include <optional>
#include <span>
#include <string>

namespace tensorwire {

// The one of `names` that was most likely meant: a near spelling, or else one that contains `name`.
std::optional<std::string> NearestName(std::string_view name, std::span<const std::string> names);

}  // namespace tensorwire
