#!/usr/bin/env bash
# Tests --to tfds against TensorFlow Datasets. conda-forge's build of that needs an older TensorFlow of
# its own, which takes too long to install for CI.
source "$(dirname "$0")/tools.sh"

node scripts/setup.js
if [[ -z ${TFDS_PYTHON:-} ]]; then
  TFDS_PYTHON=$(conda_prefix tfds tensorflow-datasets=4.8 tensorflow-cpu 'protobuf<4' \
    'setuptools<80' 'numpy<2' importlib_resources)/bin/python
fi
export TFDS_PYTHON TF_CPP_MIN_LOG_LEVEL=3
node --test tests/tfds/*.test.js
