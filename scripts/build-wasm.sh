#!/usr/bin/env bash
# Compiles the core to WebAssembly and refreshes wasm/prebuilt. Arguments go to CMake.
source "$(dirname "$0")/tools.sh"

need_cmake
need_emscripten
emcmake cmake -S . -B build/wasm -DTENSORWIRE_PROFILE=OFF "$@" >/dev/null
cmake --build build/wasm --parallel "$cores"
install -m 644 build/wasm/wasm/bindings/tensorwire.{js,wasm} wasm/prebuilt/
scripts/source-hash.sh >wasm/prebuilt/sources.sha256
