# Finds or installs what the scripts need. Source it from bash; it moves to the project's root.
# Programs from conda-forge go into a cache outside the checkout, where they are found again.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

TENSORWIRE_CACHE=${TENSORWIRE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tensorwire}
cores=$(getconf _NPROCESSORS_ONLN)
export cores

fail() {
  echo "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# apt_install PACKAGE...: fails where that would take a password.
apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  have apt-get || return 1
  if [[ $EUID != 0 ]]; then
    sudo -n true 2>/dev/null || return 1
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing $*" >&2
  "${apt[@]}" update >/dev/null && "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# need PROGRAM [PACKAGE]
need() {
  have "$1" || apt_install "${2:-$1}" || fail "Install $1 (Debian's package ${2:-$1}) and try again."
}

need_cmake() {
  need cmake
  need make
  need c++ g++
  # Without it CMake builds protoc from source, which works but takes minutes.
  have protoc || apt_install protobuf-compiler || true
}

# conda_prefix NAME PACKAGE...: prints a folder that has those packages from conda-forge.
conda_prefix() {
  local prefix=$TENSORWIRE_CACHE/$1 wanted=${*:2} conda
  if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$wanted" ]]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
      fail "Install micromamba, or put these on PATH yourself: $wanted"
    echo "Installing $wanted into $prefix" >&2
    rm -rf "$prefix"
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "${@:2}" >&2 ||
      fail "Could not install $wanted from conda-forge."
    echo "$wanted" >"$prefix/.packages"
  fi
  echo "$prefix"
}

need_emscripten() {
  have emcmake && return
  local emscripten
  emscripten=$(conda_prefix emscripten emscripten=4.0.9)
  # At the end, since it brings a Node of its own.
  export PATH=$PATH:$emscripten/bin
  # The Binaryen in that package is too old for its Emscripten.
  EM_BINARYEN_ROOT=$(conda_prefix binaryen binaryen=121)
  export EM_BINARYEN_ROOT
}

# Sets TENSORFLOW_PYTHON, unless it is set, to a Python that has TensorFlow, pyarrow, SciPy and scikit-learn.
need_tensorflow() {
  if [[ -z ${TENSORFLOW_PYTHON:-} ]]; then
    TENSORFLOW_PYTHON=$(conda_prefix tensorflow tensorflow-cpu=2.19.1 python=3.12 pillow pyarrow scipy scikit-learn)/bin/python
  fi
  export TENSORFLOW_PYTHON TF_CPP_MIN_LOG_LEVEL=3
}

# Sets TABLES_PYTHON, unless it is set, to a Python that has DuckDB, pandas, Polars and Hugging Face's datasets.
need_table_peers() {
  if [[ -z ${TABLES_PYTHON:-} ]]; then
    TABLES_PYTHON=$(conda_prefix tables python-duckdb=1 datasets pandas polars pillow python=3.12)/bin/python
  fi
  export TABLES_PYTHON
}

# Sets MINIO, unless it is set, to the program of an S3 server.
need_minio() {
  [[ -n ${MINIO:-} ]] || MINIO=$(conda_prefix minio minio-server)/bin/minio
  export MINIO
}

PYTHON_BUILD_TOOLS=(pip python-build scikit-build-core nanobind numpy pytest)

# install_package PYTHON FOLDER PIP_ARGUMENT...: builds the package, and installs it as a user would.
install_package() {
  need_cmake
  rm -rf "$2"
  "$1" -m pip install --quiet --no-index --no-deps --no-build-isolation --root-user-action ignore \
    --target "$2" "${@:3}"
}

python_prefix() {
  conda_prefix python python=3.12 "${PYTHON_BUILD_TOOLS[@]}" aiohttp fsspec ml_dtypes mypy pandas \
    pillow polars pyarrow python-duckdb=1 pytorch-cpu s3fs scipy torchdata
}

# Sets TENSORWIRE_PYTHON to a Python that has the libraries which the package works with, and
# TENSORWIRE_PACKAGES to a folder that has this checkout's package.
need_python() {
  TENSORWIRE_PYTHON=$(python_prefix)/bin/python
  export TENSORWIRE_PYTHON TENSORWIRE_PACKAGES=$PWD/build/python/installed PYTHONDONTWRITEBYTECODE=1
  install_package "$TENSORWIRE_PYTHON" "$TENSORWIRE_PACKAGES" -Cbuild-dir=build/python/objects .
}

# need_spark [PIP_ARGUMENT...]
# Sets up what a local cluster needs, with SPARK_PACKAGES as above. To try those too, its Python is
# the oldest that the package supports, and the package comes from a source archive.
need_spark() {
  need java openjdk-17-jre-headless
  PYSPARK_PYTHON=$(conda_prefix spark python=3.10 "${PYTHON_BUILD_TOOLS[@]}" aiohttp ml_dtypes \
    pandas pyarrow pyspark=4 s3fs)/bin/python
  SPARK_PACKAGES=$PWD/build/spark/installed
  "$PYSPARK_PYTHON" -m build --sdist --no-isolation --skip-dependency-check --outdir build/spark >/dev/null
  install_package "$PYSPARK_PYTHON" "$SPARK_PACKAGES" "$@" build/spark/tensorwire-*.tar.gz
  SPARK_HOME=$("$PYSPARK_PYTHON" -c 'import pyspark; print(pyspark.__path__[0])')
  export PYSPARK_PYTHON SPARK_PACKAGES SPARK_HOME SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1
}
