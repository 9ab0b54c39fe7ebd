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
fuzz() {
  local log=$build/$1.log
  "$build/tests/fuzz/$1_fuzzer" "$build/corpus/$1" -seed=1 -max_total_time="$seconds" \
    -max_len=4096 -timeout=10 -artifact_prefix="$build/$1-" 2>"$log" || fail "$(tail -60 "$log")"
  echo "$1: $(tail -1 "$log")"
}
export -f fuzz fail
export build seconds
printf '%s\n' "${names[@]}" | xargs -P "$cores" -I {} bash -c 'fuzz {}'
node tests/fuzz/replay.js $build/corpus
