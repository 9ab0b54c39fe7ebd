#!/usr/bin/env bash
# Runs clang-tidy on the core and its tests. Embind's headers need a newer Clang than Debian 12's, so it
# cannot read the bindings.
source "$(dirname "$0")/tools.sh"

need_cmake
need clang-tidy
cmake -S . -B build/tidy -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON >/dev/null
cmake --build build/tidy --target tensorwire_proto --parallel "$cores" >/dev/null
find core tests/core -name '*.cc' -not -path '*/consumer/*' -print0 |
  xargs -0 -P "$cores" -n 1 clang-tidy --quiet -p build/tidy
