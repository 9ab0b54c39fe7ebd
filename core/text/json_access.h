// Short names for walking yyjson's values. Only source files include this.

#pragma once

#include <yyjson.h>

#include "tensorwire/text/json_parser.h"

namespace tensorwire {

// Of a string or a number.
inline std::string_view TextOf(Json value) {
  return {unsafe_yyjson_get_str(value), unsafe_yyjson_get_len(value)};
}

// These two take a list or an object. An object's items are its keys, each followed by its value.
inline size_t SizeOf(Json container) { return unsafe_yyjson_get_len(container); }
inline Json First(Json container) { return unsafe_yyjson_get_first(container); }
inline Json ValueOf(Json key) { return key + 1; }
// What follows a value and all that it holds.
inline Json Next(Json value) { return unsafe_yyjson_get_next(value); }

inline bool IsNull(Json value) { return value == nullptr || yyjson_is_null(value); }
inline bool IsObject(Json value) { return yyjson_is_obj(value) && !IsBase64Object(value); }

}  // namespace tensorwire
