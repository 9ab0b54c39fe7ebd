#!/usr/bin/env bash
# Usage: fuzz.sh [SECONDS [FUZZER...]]. Runs each fuzzer for that long under ASan and UBSan, and then
# replays all that they found through the WebAssembly module. The corpus grows in build/fuzz/corpus.
source "$(dirname "$0")/tools.sh"

need_cmake
need clang++ clang
resources=$(clang++ -print-resource-dir)
compgen -G "$resources/lib/*/libclang_rt.fuzzer*" >/dev/null || apt_install libclang-rt-dev ||
  fail "Install Clang's runtime libraries (Debian's package libclang-rt-dev) and try again."
node scripts/setup.js

build=build/fuzz
CC=clang CXX=clang++ cmake -S . -B $build -DTENSORWIRE_FUZZ=ON -DCMAKE_BUILD_TYPE=Fuzz \
  -DCMAKE_RULE_MESSAGES=OFF >/dev/null
cmake --build $build --parallel "$cores" >/dev/null
node tests/fuzz/seeds.js $build/corpus

seconds=${1:-5}
names=("${@:2}")
[[ ${#names[@]} != 0 ]] || mapfile -t names < <(ls $build/corpus)
for name in "${names[@]}"; do
  log=$build/$name.log
  "$build/tests/fuzz/${name}_fuzzer" "$build/corpus/$name" -seed=1 -max_total_time="$seconds" \
    -max_len=4096 -timeout=10 -artifact_prefix="$build/$name-" 2>"$log" || fail "$(tail -60 "$log")"
  echo "$name: $(tail -1 "$log")"
done
node tests/fuzz/replay.js $build/corpus
