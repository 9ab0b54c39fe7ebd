# tensorwire_fetch(<name> DEBIAN <path in the pool> <sha256> UPSTREAM <url> <sha256>)
#
# Unpacks a pinned source archive and sets <name>_SOURCE_DIR. The machine's apt mirrors are tried
# before upstream, since closed networks often reach nothing else. Archives are kept between builds.

include_guard()
include(FetchContent)

if(DEFINED ENV{TENSORWIRE_CACHE})
  set(TENSORWIRE_CACHE "$ENV{TENSORWIRE_CACHE}")
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(TENSORWIRE_CACHE "$ENV{XDG_CACHE_HOME}/tensorwire")
else()
  set(TENSORWIRE_CACHE "$ENV{HOME}/.cache/tensorwire")
endif()

# Sets `result` to a local copy of the first of the URLs that has the given hash, if any has.
function(tensorwire_download result sha256)
  foreach(url IN LISTS ARGN)
    cmake_path(GET url FILENAME name)
    set(archive "${TENSORWIRE_CACHE}/archives/${sha256}-${name}")
    if(NOT EXISTS "${archive}")
      file(DOWNLOAD "${url}" "${archive}.part" INACTIVITY_TIMEOUT 30 STATUS ignored)
      file(SHA256 "${archive}.part" actual)
      if(NOT actual STREQUAL sha256)
        file(REMOVE "${archive}.part")
        continue()
      endif()
      file(RENAME "${archive}.part" "${archive}")
    endif()
    set(${result} "${archive}" PARENT_SCOPE)
    return()
  endforeach()
endfunction()

function(tensorwire_fetch name)
  cmake_parse_arguments(PARSE_ARGV 1 from "" "" "DEBIAN;UPSTREAM")
  list(POP_FRONT from_DEBIAN pool_path sha256)
  execute_process(COMMAND apt-get indextargets --no-release-info --format "$(REPO_URI)"
                  OUTPUT_VARIABLE urls ERROR_QUIET OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REPLACE "\n" ";" urls "${urls}")
  list(REMOVE_DUPLICATES urls)
  list(TRANSFORM urls APPEND "pool/main/${pool_path}")
  set(archive "")
  tensorwire_download(archive ${sha256} ${urls})
  if(NOT archive)
    list(POP_FRONT from_UPSTREAM url sha256)
    tensorwire_download(archive ${sha256} ${url})
  endif()
  if(NOT archive)
    message(FATAL_ERROR "Could not download ${url} with SHA-256 ${sha256}")
  endif()
  # A SOURCE_SUBDIR that does not exist keeps the archive's own CMake project out of ours.
  # The prefix keeps it apart from what a parent project fetches under the same name.
  FetchContent_Declare(tensorwire_${name} URL "${archive}" URL_HASH SHA256=${sha256}
                       DOWNLOAD_EXTRACT_TIMESTAMP ON SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(tensorwire_${name})
  set(${name}_SOURCE_DIR "${tensorwire_${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()
