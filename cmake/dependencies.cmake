# Protobuf-lite, zlib, Snappy, zstd, LZ4, yyjson, xxHash, fast_float and Dragonbox, built from pinned sources for
# both targets, and a matching protoc.

include(${CMAKE_CURRENT_LIST_DIR}/fetch.cmake)

tensorwire_fetch(zlib
  DEBIAN z/zlib/zlib_1.2.13.dfsg.orig.tar.bz2
    71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1
  UPSTREAM https://github.com/madler/zlib/releases/download/v1.2.13/zlib-1.2.13.tar.gz
    b3a24de97a8fdbc835b9833169501030b8977031bcb54b3b3ac13740f846ab30)
# We use its deflate. Its inflate and its gzip wrapper are for the tests, as the plain twins of ours.
set(sources adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c)
list(TRANSFORM sources PREPEND ${zlib_SOURCE_DIR}/)
add_library(tensorwire_zlib STATIC ${sources})
target_include_directories(tensorwire_zlib SYSTEM PUBLIC $<BUILD_INTERFACE:${zlib_SOURCE_DIR}>)
# Z_PREFIX lets a program link this library beside another zlib.
target_compile_definitions(tensorwire_zlib PUBLIC $<BUILD_INTERFACE:Z_PREFIX> $<BUILD_INTERFACE:ZLIB_CONST>)
target_compile_options(tensorwire_zlib PRIVATE -w)
tensorwire_tune(-O3 ${sources})
if(EMSCRIPTEN)
  target_compile_definitions(tensorwire_zlib PRIVATE NO_GZIP)
endif()

set(snappy_sha256 75c1fbb3d618dd3a0483bff0e26d0a92b495bbe5059c8b4f1c962b478b6e06e7)
tensorwire_fetch(snappy
  DEBIAN s/snappy/snappy_1.1.9.orig.tar.gz ${snappy_sha256}
  UPSTREAM https://github.com/google/snappy/archive/refs/tags/1.1.9.tar.gz ${snappy_sha256})
set(HAVE_SYS_UIO_H_01 0)
configure_file(${snappy_SOURCE_DIR}/snappy-stubs-public.h.in snappy/snappy-stubs-public.h)
add_library(tensorwire_snappy STATIC ${snappy_SOURCE_DIR}/snappy.cc ${snappy_SOURCE_DIR}/snappy-sinksource.cc)
target_include_directories(tensorwire_snappy SYSTEM PUBLIC $<BUILD_INTERFACE:${snappy_SOURCE_DIR}>
                           $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/snappy>)
# A namespace of our own, for the same reason as Z_PREFIX.
target_compile_definitions(tensorwire_snappy PUBLIC $<BUILD_INTERFACE:snappy=tensorwire_snappy>)
target_compile_options(tensorwire_snappy PRIVATE -w)
tensorwire_tune(-O3 ${snappy_SOURCE_DIR}/snappy.cc)

tensorwire_fetch(zstd
  DEBIAN libz/libzstd/libzstd_1.5.4+dfsg2.orig.tar.xz
    8cf4bbb65e77ec348d052c8d6230eba66d435bddf64c8b5be2fcb16880c19953
  UPSTREAM https://github.com/facebook/zstd/releases/download/v1.5.4/zstd-1.5.4.tar.gz
    0f470992aedad543126d06efab344dc5f3e171893810455787d38347343a4424)
set(lz4_sha256 0b0e3aa07c8c063ddf40b082bdf7e37a1562bda40a0ff5272957f3e987e0e54b)
tensorwire_fetch(lz4
  DEBIAN l/lz4/lz4_1.9.4.orig.tar.gz ${lz4_sha256}
  UPSTREAM https://github.com/lz4/lz4/archive/refs/tags/v1.9.4.tar.gz ${lz4_sha256})
set(sources common/entropy_common.c common/error_private.c common/fse_decompress.c common/xxhash.c
  common/zstd_common.c decompress/huf_decompress.c decompress/zstd_ddict.c
  decompress/zstd_decompress.c decompress/zstd_decompress_block.c)
list(TRANSFORM sources PREPEND ${zstd_SOURCE_DIR}/lib/)
if(NOT EMSCRIPTEN) # In WebAssembly the compressor would be a tenth of the module, so the host has it.
  file(GLOB compressor ${zstd_SOURCE_DIR}/lib/compress/*.c)
  list(FILTER compressor EXCLUDE REGEX "zstdmt")
  list(APPEND sources ${compressor})
endif()
foreach(name lz4 lz4frame lz4hc xxhash)
  list(APPEND sources ${lz4_SOURCE_DIR}/lib/${name}.c)
endforeach()
add_library(tensorwire_frames STATIC ${sources})
target_include_directories(tensorwire_frames SYSTEM PUBLIC $<BUILD_INTERFACE:${zstd_SOURCE_DIR}/lib>
                           $<BUILD_INTERFACE:${lz4_SOURCE_DIR}/lib>)
target_compile_definitions(tensorwire_frames PRIVATE ZSTD_DISABLE_ASM ZSTD_LEGACY_SUPPORT=0 ZSTD_TRACE=0
                           XXH_NAMESPACE=tensorwire_)
target_compile_options(tensorwire_frames PRIVATE -w)
if(EMSCRIPTEN)
  target_compile_definitions(tensorwire_frames PRIVATE HUF_FORCE_DECOMPRESS_X1
                             ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT)
else()
  # Only the default level is used, so the slower searches need not be quick to run, only to build.
  list(FILTER compressor INCLUDE REGEX "zstd_(lazy|opt|ldm)")
  set_source_files_properties(${compressor} PROPERTIES COMPILE_OPTIONS -O0
                              COMPILE_DEFINITIONS ZSTD_NO_INLINE)
  # Neither has a switch like Z_PREFIX, so every function that their headers declare is renamed.
  file(GLOB headers ${zstd_SOURCE_DIR}/lib/*.h ${zstd_SOURCE_DIR}/lib/common/*.h
       ${zstd_SOURCE_DIR}/lib/*compress/*.h ${lz4_SOURCE_DIR}/lib/*.h)
  set(text "")
  foreach(file IN LISTS headers sources)
    file(READ ${file} content)
    string(APPEND text "${content}")
  endforeach()
  set(pattern "(ZSTD|HIST|HUF|FSE|ERR|LZ4|LZ4F|LZ4HC)_[a-z][A-Za-z0-9_]*")
  string(REGEX MATCHALL "${pattern} *\\(" names "${text}")
  string(REGEX MATCHALL "define +${pattern}" macros "${text}")
  list(TRANSFORM names REPLACE " *\\(" "")
  list(TRANSFORM macros REPLACE "define +" "")
  list(REMOVE_DUPLICATES names)
  list(REMOVE_ITEM names ${macros})
  list(TRANSFORM names REPLACE ".+" "#define \\0 tensorwire_\\0\n")
  string(JOIN "" defines ${names})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/frame_names.h CONTENT "${defines}")
  target_compile_options(tensorwire_frames PUBLIC
                         "$<BUILD_INTERFACE:SHELL:-include ${PROJECT_BINARY_DIR}/frame_names.h>")
endif()
tensorwire_tune(-O3 ${zstd_SOURCE_DIR}/lib/decompress/huf_decompress.c ${lz4_SOURCE_DIR}/lib/lz4.c
                ${zstd_SOURCE_DIR}/lib/decompress/zstd_decompress_block.c
                ${zstd_SOURCE_DIR}/lib/common/entropy_common.c)

tensorwire_fetch(yyjson
  DEBIAN y/yyjson/yyjson_0.10.0+ds.orig.tar.xz
    ae6fde69a193e10afab426ef13f113d6903446405f9db9ee98bfb572bd6c961a
  UPSTREAM https://github.com/ibireme/yyjson/archive/refs/tags/0.10.0.tar.gz
    0d901cb2c45c5586e3f3a4245e58c2252d6b24bf4b402723f6179523d389b165)
add_library(tensorwire_yyjson STATIC ${yyjson_SOURCE_DIR}/src/yyjson.c)
target_include_directories(tensorwire_yyjson SYSTEM PUBLIC $<BUILD_INTERFACE:${yyjson_SOURCE_DIR}/src>)
# We only read, check UTF-8 beforehand, and parse numbers ourselves.
target_compile_definitions(tensorwire_yyjson PRIVATE YYJSON_DISABLE_WRITER=1 YYJSON_DISABLE_UTILS=1
                           YYJSON_DISABLE_UTF8_VALIDATION=1)
target_compile_options(tensorwire_yyjson PRIVATE -w)
if(EMSCRIPTEN)
  # Left to itself it repeats its reader of strings eleven times.
  target_compile_definitions(tensorwire_yyjson PRIVATE yyjson_inline=inline)
endif()

# These three are used as headers only.
set(xxhash_sha256 3bb6b7d6f30c591dd65aaaff1c8b7a5b94d81687998ca9400082c739a690436c)
tensorwire_fetch(xxhash
  DEBIAN x/xxhash/xxhash_0.8.1.orig.tar.gz ${xxhash_sha256}
  UPSTREAM https://github.com/Cyan4973/xxHash/archive/refs/tags/v0.8.1.tar.gz ${xxhash_sha256})

set(fast_float_sha256 a10443e13748291709b422b2da49fc6753a1a43bf24205d4600595dfe3d811bb)
tensorwire_fetch(fast_float
  DEBIAN f/fast-float/fast-float_3.9.0.orig.tar.gz ${fast_float_sha256}
  UPSTREAM https://github.com/fastfloat/fast_float/archive/refs/tags/v3.9.0.tar.gz ${fast_float_sha256})

set(dragonbox_sha256 09d63b05e9c594ec423778ab59b7a5aa1d76fdd71d25c7048b0258c4ec9c3384)
tensorwire_fetch(dragonbox
  DEBIAN d/dragonbox/dragonbox_1.1.3.orig.tar.gz ${dragonbox_sha256}
  UPSTREAM https://github.com/jk-jeon/dragonbox/archive/refs/tags/1.1.3.tar.gz ${dragonbox_sha256})

set(protobuf_sha256 930c2c3b5ecc6c9c12615cf5ad93f1cd6e12d0aba862b572e076259970ac3a53)
tensorwire_fetch(protobuf
  DEBIAN p/protobuf/protobuf_3.21.12.orig.tar.gz ${protobuf_sha256}
  UPSTREAM https://github.com/protocolbuffers/protobuf/archive/refs/tags/v3.21.12.tar.gz
    ${protobuf_sha256})
set(sources
  arena arenastring extension_set generated_message_util implicit_weak_message io/coded_stream
  io/strtod io/zero_copy_stream io/zero_copy_stream_impl io/zero_copy_stream_impl_lite message_lite
  parse_context repeated_field repeated_ptr_field stubs/common stubs/int128 stubs/status
  stubs/stringpiece stubs/stringprintf stubs/structurally_valid stubs/strutil wire_format_lite)
list(TRANSFORM sources REPLACE ".+" "${protobuf_SOURCE_DIR}/src/google/protobuf/\\0.cc")
add_library(tensorwire_protobuf_lite STATIC ${sources})
target_include_directories(tensorwire_protobuf_lite SYSTEM PUBLIC
                           $<BUILD_INTERFACE:${protobuf_SOURCE_DIR}/src>)
# A namespace of our own, so that a program can have another protobuf, of any version.
target_compile_definitions(tensorwire_protobuf_lite PUBLIC $<BUILD_INTERFACE:google=tensorwire_google>)
target_compile_options(tensorwire_protobuf_lite PRIVATE -w)
if(TENSORWIRE_SANITIZE)
  # Both call memcpy(nullptr, ..., 0): protobuf for an empty packed field, and Snappy before it has
  # allocated its first block of output. Snappy also steps a pointer back by adding a wrapped size_t.
  target_compile_options(tensorwire_protobuf_lite PRIVATE -fno-sanitize=nonnull-attribute)
  target_compile_options(tensorwire_snappy PRIVATE -fno-sanitize=nonnull-attribute,pointer-overflow)
endif()

# Generated code must come from the runtime's own version. Failing an installed protoc of that
# version, one is built for the host from the same source, once per machine.
function(tensorwire_check_protoc result candidate)
  execute_process(COMMAND ${candidate} --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT version MATCHES " 3\\.21\\.12")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
set(protoc_dir "${TENSORWIRE_CACHE}/protoc-3.21.12")
find_program(TENSORWIRE_PROTOC protoc HINTS "${protoc_dir}" VALIDATOR tensorwire_check_protoc
             NO_CMAKE_FIND_ROOT_PATH)
if(NOT TENSORWIRE_PROTOC)
  message(STATUS "Building protoc 3.21.12, which takes a few minutes")
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  set(work "${PROJECT_BINARY_DIR}/host-protoc")
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env --unset=CC --unset=CXX --unset=AR --unset=CMAKE_TOOLCHAIN_FILE
            ${CMAKE_COMMAND} -S ${protobuf_SOURCE_DIR} -B ${work} -Dprotobuf_BUILD_TESTS=OFF
            -Dprotobuf_WITH_ZLIB=OFF -DCMAKE_CXX_FLAGS=-w
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_COMMAND} --build ${work} --target protoc --parallel ${cores}
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(COPY "${work}/protoc" DESTINATION "${protoc_dir}" FOLLOW_SYMLINK_CHAIN)
  set(TENSORWIRE_PROTOC "${protoc_dir}/protoc" CACHE FILEPATH "protoc 3.21.12" FORCE)
endif()
