#!/usr/bin/env bash
# Prints one hash of everything that wasm/prebuilt is made from.
source "$(dirname "$0")/tools.sh"

sha256() { if have sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi; }

find CMakeLists.txt cmake core wasm/bindings -type f | LC_ALL=C sort |
  while read -r file; do sha256 "$file"; done | sha256 | cut -d' ' -f1
