#!/usr/bin/env bash
# Runs clang-tidy on the core, its tests and the bindings.
source "$(dirname "$0")/tools.sh"

need_cmake
need clang-tidy
need_emscripten
cmake -S . -B build/tidy -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON >/dev/null
cmake --build build/tidy --target tensorwire_proto --parallel "$cores" >/dev/null
find core tests/core -name '*.cc' -not -path '*/consumer/*' |
  xargs -P "$cores" -n 1 clang-tidy --quiet -p build/tidy

# Embind's headers also compile for the host, which spares clang-tidy Emscripten's newer libc++.
mkdir -p build/tidy/embind
ln -sfn "$(em-config EMSCRIPTEN_ROOT)/system/include/emscripten" build/tidy/embind/emscripten
find wasm/bindings -name '*.cc' | xargs -P "$cores" -I{} \
  clang-tidy --quiet {} -- -std=c++20 -Ibuild/tidy/include -isystem build/tidy/embind
