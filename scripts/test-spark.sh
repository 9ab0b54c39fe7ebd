#!/usr/bin/env bash
# Sets up Spark and TensorFlow, installs the data source as a user would, and tests it on a cluster
# of two executor processes. Arguments go to pytest.
source "$(dirname "$0")/tools.sh"

node scripts/setup.js
need_tensorflow
need_spark -Ccmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0 # It compiles in less than half the time.
need_minio
export PYTHONPATH=$SPARK_PACKAGES PYTHONDONTWRITEBYTECODE=1
"$PYSPARK_PYTHON" -m pytest -q -p no:cacheprovider tests/python/test_{host_cases,vectors,reading,writing}.py
"$PYSPARK_PYTHON" -m pytest -q -p no:cacheprovider tests/spark "$@"
