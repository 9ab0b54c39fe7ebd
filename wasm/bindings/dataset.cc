// Rules about names.

#include "boundary.h"
#include "tensorwire/base/nearest.h"
#include "tensorwire/dataset/file_names.h"

namespace tensorwire::js {
namespace {

val Nearest(const val& among) {
  const std::optional<std::string> name =
      NearestName(TextAt(among, "name"), NamesFrom(among["names"]));
  return name ? Text(*name) : val::undefined();
}

val CheckName(const val& file) { return ToJs(CheckTfRecordName(TextAt(file, "name"))); }

int CompressionOf(const val& file) {
  return static_cast<int>(CompressionOfName(TextAt(file, "name")));
}

}  // namespace

EMSCRIPTEN_BINDINGS(dataset) {
  emscripten::function("nearestName", &Nearest);
  emscripten::function("checkTfRecordName", &CheckName);
  emscripten::function("compressionOfName", &CompressionOf);
}

}  // namespace tensorwire::js
