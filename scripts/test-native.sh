#!/usr/bin/env bash
# Builds the core natively and runs its tests; with --sanitize, under ASan and UBSan.
source "$(dirname "$0")/tools.sh"

need_cmake
build=build/native
options=(-DCMAKE_BUILD_TYPE=Release)
if [[ ${1:-} == --sanitize ]]; then
  build=build/sanitize
  options=(-DCMAKE_BUILD_TYPE=Debug -DTENSORWIRE_SANITIZE=ON)
fi
cmake -S . -B "$build" "${options[@]}" -DCMAKE_RULE_MESSAGES=OFF >/dev/null
cmake --build "$build" --parallel "$cores"
ctest --test-dir "$build" --parallel "$cores" --output-on-failure --progress
