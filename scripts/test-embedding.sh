#!/usr/bin/env bash
# Builds a user's project that has a protobuf of its own, with add_subdirectory and with find_package.
source "$(dirname "$0")/tools.sh"

need_cmake
protobuf=$(conda_prefix protobuf libprotobuf=3.20)
cmake -S . -B build/native -DCMAKE_BUILD_TYPE=Release >/dev/null
cmake --build build/native --target tensorwire --parallel "$cores" >/dev/null
cmake --install build/native --prefix build/installed >/dev/null

for way in "-DTENSORWIRE_SOURCE=$PWD" "-DCMAKE_PREFIX_PATH=$PWD/build/installed"; do
  build=build/embedding${way%%=*}
  cmake -S tests/core/consumer -B "$build" "$way" -DOWN_PROTOBUF="$protobuf" >/dev/null
  cmake --build "$build" --target own_protobuf --parallel "$cores" >/dev/null
  printed=$(cd "$build" && ./own_protobuf)
  [[ $printed == "protobuf 3020 ours 7" ]] || fail "With $way it printed: $printed"
done

# Linking may succeed by luck, so no symbol of the library may be in protobuf's namespace.
[[ $(nm --demangle build/installed/lib*/libtensorwire*.a | grep -cE '\bgoogle::') == 0 ]] ||
  fail "The library has symbols in the namespace google."
