// Files that are written under other names, and appear whole or not at all.

#pragma once

#include <span>

#include "tensorwire/file/storage.h"

namespace tensorwire {

using Drafts = std::vector<std::unique_ptr<Draft>>;

// A name that no other writer has. Its dot hides it from readers of the folder.
std::string NewHiddenName();

// Waits until the drafts are stored, makes them appear, and removes the files that they replace
// under other names. If any of that fails, all is put back as it was.
void Publish(Storage& storage, const Drafts& drafts, std::span<const std::string> replaced);

}  // namespace tensorwire
