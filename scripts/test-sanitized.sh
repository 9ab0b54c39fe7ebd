#!/usr/bin/env bash
# Runs the tests of the core and of Python's bindings under ASan and UBSan. Fails also if they reach
# less than 90% of the core's lines.
source "$(dirname "$0")/tools.sh"

node scripts/setup.js
need_cmake
need_minio
python=$(python_prefix)/bin/python
gcovr=$(conda_prefix coverage gcovr python=3.12)/bin/gcovr
build=$PWD/build/sanitized
cmake -S . -B "$build" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-g1 --coverage -fprofile-update=atomic" \
  -DTENSORWIRE_SANITIZE=ON -DTENSORWIRE_PYTHON=ON -DPython_EXECUTABLE="$python" \
  -DCMAKE_RULE_MESSAGES=OFF >/dev/null
cmake --build "$build" --parallel "$cores" >/dev/null
find "$build" -name '*.gcda' -delete
# Each of the two suites keeps one core busy.
"$build/tests/core/core_tests" --gtest_brief=1 &
core_tests=$!

rm -rf "$build/installed"
cmake --install "$build" --prefix "$build/installed" >/dev/null
cp python/tensorwire/*.py "$build/installed/tensorwire"
# Python itself frees little when it ends, and ASan must be loaded before C++'s exceptions are.
LD_PRELOAD="$(c++ -print-file-name=libasan.so) $(dirname "$python")/../lib/libstdc++.so.6" \
  ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH=$build/installed PYTHONDONTWRITEBYTECODE=1 \
  "$python" -m pytest -q -p no:cacheprovider --capture=sys \
  tests/python/test_{batches,damage,host_cases,reading,remote,tables,vectors,writing}.py
wait "$core_tests"

"$gcovr" "$build/core" "$build/tests" "$build/python" --filter core/ --exclude-noncode-lines \
  --gcov-ignore-parse-errors all --fail-under-line 90 --txt -
