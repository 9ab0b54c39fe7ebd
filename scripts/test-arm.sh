#!/usr/bin/env bash
# Cross-compiles the core for 64-bit ARM, and runs its tests under QEMU.
source "$(dirname "$0")/tools.sh"

need_cmake
need aarch64-linux-gnu-g++ g++-aarch64-linux-gnu
need qemu-aarch64 qemu-user
build=build/arm
cmake -S . -B $build -DCMAKE_BUILD_TYPE=Release -DCMAKE_RULE_MESSAGES=OFF \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu" \
  -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON >/dev/null
cmake --build $build --parallel "$cores"

aarch64-linux-gnu-objdump -d $build/core/libtensorwire.a >$build/instructions.txt
for instruction in crc32cx crc32x tbl addv; do
  grep -qw $instruction $build/instructions.txt || fail "The library does not use $instruction."
done
ctest --test-dir $build --parallel "$cores" --output-on-failure --progress
