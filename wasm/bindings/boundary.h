// Values on their way between JavaScript and the core. What arrives has been checked by the
// TypeScript library; what leaves is copied, and belongs to JavaScript. wasm/src/engine/host.ts is
// the other half.
//
// Nothing is thrown, since that would skip destructors. A failure is returned as {failure: ...}.

#pragma once

#include <emscripten/bind.h>

#include "tensorwire/array/array.h"
#include "tensorwire/base/json.h"
#include "tensorwire/base/limits.h"
#include "tensorwire/base/status.h"

namespace tensorwire::js {

using emscripten::val;

struct Property {
  const char* name;
  val value;
};
val Object(std::initializer_list<Property> properties);

template <typename T>
val Number(T number) {
  return val(static_cast<double>(number));
}
val Text(std::string_view text);

template <typename Items, typename Convert>
val List(const Items& items, Convert convert) {
  val list = val::array();
  for (const auto& item : items) list.call<void>("push", convert(item));
  return list;
}

// A JavaScript array of the arrays, with all their buffers in one ArrayBuffer.
val Arrays(std::span<const Array> arrays);
inline val Arrays(std::initializer_list<Array> arrays) { return Arrays(std::span(arrays)); }
// The same, in the form that crosses between threads.
val Packed(std::span<const Array> arrays);
val ToJs(const Array& array);
val ToJs(Buffer bytes);
// An integer is a BigInt only where a number could not hold it.
val ToJs(const JsonValue& json);
// Undefined for success.
val ToJs(const Status& status);

template <typename T, typename Convert>
val ToJs(Result<T> result, Convert convert) {
  return result.ok() ? convert(*result) : ToJs(std::move(result).status());
}

uint64_t CountAt(const val& object, const char* name);
bool FlagAt(const val& object, const char* name);
std::string TextAt(const val& object, const char* name);
size_t LengthOf(const val& list);

// An enum from its number; nothing for undefined.
template <typename Enum>
std::optional<Enum> EnumAt(const val& object, const char* name) {
  if (object[name].isUndefined()) return std::nullopt;
  return static_cast<Enum>(CountAt(object, name));
}

template <typename Convert>
auto VectorFrom(const val& list, Convert convert) {
  std::vector<decltype(convert(list))> items;
  for (size_t i = 0, count = LengthOf(list); i < count; ++i) items.push_back(convert(list[i]));
  return items;
}

Limits LimitsFrom(const val& limits);
// Copies part of a Uint8Array, if it is that long.
bool CopyFrom(const val& bytes, uint64_t begin, size_t size, uint8_t* to);
// The bytes of any typed array.
Buffer BufferFrom(const val& view);
void AppendFrom(const val& view, ByteBuffer& bytes);
// A binary array from an array of Uint8Arrays.
Array StringsFrom(const val& list);
std::vector<std::string> NamesFrom(const val& list);
// From a list of two strings each.
std::vector<std::pair<std::string, std::string>> PairsFrom(const val& list);
std::optional<std::string> OptionalTextAt(const val& object, const char* name);
// Nothing for undefined.
std::optional<std::vector<std::string>> NamesAt(const val& object, const char* name);
// From what `arrayIn` in wasm/src/engine/array.ts makes.
Array ArrayFrom(const val& array);

}  // namespace tensorwire::js
