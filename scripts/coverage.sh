#!/usr/bin/env bash
# Measures which lines of the core its own tests reach, and fails below 90%.
source "$(dirname "$0")/tools.sh"

need_cmake
gcovr=$(conda_prefix coverage gcovr python=3.12)/bin/gcovr
build=build/coverage
cmake -S . -B $build -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="--coverage -fprofile-update=atomic" \
  -DCMAKE_RULE_MESSAGES=OFF >/dev/null
cmake --build $build --target core_tests --parallel "$cores" >/dev/null
find $build -name '*.gcda' -delete
$build/tests/core/core_tests --gtest_brief=1
"$gcovr" $build/core $build/tests --filter core/ --exclude-noncode-lines \
  --fail-under-line 90 --txt -
