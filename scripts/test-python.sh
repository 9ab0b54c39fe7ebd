#!/usr/bin/env bash
# Builds the Python package, installs it as a user would, and tests it. Arguments go to pytest.
source "$(dirname "$0")/tools.sh"

node scripts/setup.js # Some tests compare it with the command.
need_minio
need_python
PYTHONPATH=$TENSORWIRE_PACKAGES "$TENSORWIRE_PYTHON" -m pytest -q -p no:cacheprovider tests/python "$@"
