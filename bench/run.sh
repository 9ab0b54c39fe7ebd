#!/usr/bin/env bash
# Sets up TensorFlow, DuckDB, the npm peers and the files, and prints ratios. An argument is a pattern for
# the jobs to run.
source "$(dirname "$0")/../scripts/tools.sh"

node scripts/setup.js
need_tensorflow
need_table_peers
[[ -d bench/node_modules ]] || (cd bench && npm ci --ignore-scripts --no-audit --no-fund >&2)

export WORKLOADS
WORKLOADS=$TENSORWIRE_CACHE/workloads-$(cksum <bench/make_workloads.py | cut -d' ' -f1)
if [[ ! -d $WORKLOADS ]]; then
  echo "Writing the benchmark's files into $WORKLOADS" >&2
  "$TENSORFLOW_PYTHON" bench/make_workloads.py "$WORKLOADS.part"
  mv "$WORKLOADS.part" "$WORKLOADS"
fi

need chromium
need_cmake
cmake -S . -B build/native -DCMAKE_BUILD_TYPE=Release >/dev/null
cmake --build build/native --target native_bench --parallel "$cores" >/dev/null
need_python
if node -e 'process.exit(+!RegExp(process.argv[1]).test("spark"))' -- "${1:-}"; then
  need_spark -Ccmake.build-type=Release
fi

# Bundled, so that "tensorwire" is the built package and no loader sits between it and the clock.
npx esbuild bench/main.ts --bundle --platform=node --format=esm --packages=external \
  --splitting --tsconfig-raw={} --log-level=warning --outdir=build/bench
node --expose-gc build/bench/main.js "$@"
