#!/usr/bin/env bash
# Runs clang-tidy on the core, its tests and Python's bindings. Embind's headers need a newer Clang than Debian 12's, so it
# cannot read those of WebAssembly.
source "$(dirname "$0")/tools.sh"

need_cmake
need clang-tidy
cmake -S . -B build/tidy -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DTENSORWIRE_PYTHON=ON \
  -DPython_EXECUTABLE="$(python_prefix)/bin/python" >/dev/null
cmake --build build/tidy --target tensorwire_proto --parallel "$cores" >/dev/null
# The units that the build compiles, each of which includes a folder's files.
find build/tidy/{core,python} -path '*/Unity/*.cxx' -print0 |
  cat - <(find python/bindings/arrays.cc tests/core -name '*.cc' -not -path '*/consumer/*' -print0) |
  xargs -0 -P "$cores" -n 1 clang-tidy --quiet --config-file .clang-tidy -p build/tidy
