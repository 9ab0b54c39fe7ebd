#!/usr/bin/env bash
# Sets up and runs the tests of the core, the package and the page.
source "$(dirname "$0")/tools.sh"

node scripts/setup.js
[[ -n ${CHROMIUM:-} ]] || need chromium
[[ -n ${FIREFOX:-} ]] || have firefox || need firefox-esr
scripts/test-native.sh
node --test tests/package/*.test.js tests/web/*.test.js
