#!/usr/bin/env bash
# Builds the core natively and runs its tests.
source "$(dirname "$0")/tools.sh"

need_cmake
build=build/native
cmake -S . -B "$build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_RULE_MESSAGES=OFF >/dev/null
cmake --build "$build" --parallel "$cores"
ctest --test-dir "$build" --parallel "$cores" --output-on-failure --progress
