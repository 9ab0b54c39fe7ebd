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

# Sets TENSORFLOW_PYTHON, unless it is set, to a Python that has TensorFlow and pyarrow.
need_tensorflow() {
  if [[ -z ${TENSORFLOW_PYTHON:-} ]]; then
    TENSORFLOW_PYTHON=$(conda_prefix tensorflow tensorflow-cpu=2.19.1 python=3.12 pillow pyarrow)/bin/python
  fi
  export TENSORFLOW_PYTHON TF_CPP_MIN_LOG_LEVEL=3
}
