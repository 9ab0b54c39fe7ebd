#!/usr/bin/env bash
# Sets up and runs the tests of the npm package, the page, the core and the Python package.
source "$(dirname "$0")/tools.sh"

node scripts/setup.js
need_minio
node --test --test-concurrency="$cores" tests/package/*.test.js
[[ -n ${CHROMIUM:-} ]] || need chromium
[[ -n ${FIREFOX:-} ]] || have firefox || need firefox-esr
need cmake # It also unpacks the page's ZIP files.
node --test tests/web/*.test.js
scripts/test-native.sh
scripts/test-python.sh
