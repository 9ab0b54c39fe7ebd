#!/usr/bin/env bash
# Sets up TensorFlow and the readers of tables, and tests against them: files both ways, and newly drawn
# vectors.
source "$(dirname "$0")/tools.sh"

node scripts/setup.js
need_tensorflow
need_table_peers
[[ -n ${CHROMIUM:-} ]] || need chromium
scripts/test-native.sh >/dev/null # It builds the library that pyarrow loads.
export TENSORWIRE_VECTORS=$PWD/build/vectors
"$TENSORFLOW_PYTHON" tests/fixtures/vectors/make_vectors.py "$TENSORWIRE_VECTORS" "${1:-2}" >/dev/null
node --test tests/tensorflow/*.test.js tests/package/*-vectors.test.js
