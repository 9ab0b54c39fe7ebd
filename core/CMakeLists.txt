# Headers are included as "tensorwire/<area>/<name>.h", in this tree as when installed.
set(include_dir ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${include_dir} ${PROJECT_BINARY_DIR}/generated)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_dir}/tensorwire SYMBOLIC RESULT link)
if(NOT link EQUAL 0) # Windows lets few users make links.
  file(COPY ${CMAKE_CURRENT_SOURCE_DIR}/ DESTINATION ${include_dir}/tensorwire)
endif()

file(GLOB protos CONFIGURE_DEPENDS proto/*.proto)
set(generated ${protos})
list(TRANSFORM generated REPLACE ".*/(.*)\\.proto" "${PROJECT_BINARY_DIR}/generated/tensorwire/proto/\\1.pb.cc")
list(TRANSFORM protos REPLACE ".*/" "${include_dir}/tensorwire/proto/")
add_custom_command(OUTPUT ${generated} DEPENDS ${protos}
  COMMAND ${TENSORWIRE_PROTOC} -I${include_dir} --cpp_out=${PROJECT_BINARY_DIR}/generated ${protos})
add_library(tensorwire_proto STATIC ${generated})
target_include_directories(tensorwire_proto SYSTEM PUBLIC
                           $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>)
target_link_libraries(tensorwire_proto PUBLIC tensorwire_protobuf_lite)

file(GLOB sources CONFIGURE_DEPENDS */*.cc)
if(EMSCRIPTEN)
  list(FILTER sources EXCLUDE REGEX "/file/[^/]*$")
endif()
add_library(tensorwire STATIC ${sources})
add_library(tensorwire::tensorwire ALIAS tensorwire)
target_include_directories(tensorwire PUBLIC $<BUILD_INTERFACE:${include_dir}>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(tensorwire PUBLIC cxx_std_20)
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(tensorwire PUBLIC ${CMAKE_THREAD_LIBS_INIT})
  # Most of a small file's compile time goes to its headers, so a folder is compiled as one unit.
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  set_target_properties(tensorwire PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()
target_compile_options(tensorwire PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT EMSCRIPTEN)
  target_compile_options(tensorwire PRIVATE -msse4.2) # For the CRC instruction and byte shuffles.
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Fused multiplication and addition would change the last bits of statistics.
  target_compile_options(tensorwire PRIVATE -march=armv8-a+crc -ffp-contract=off)
endif()
target_include_directories(tensorwire SYSTEM PRIVATE ${xxhash_SOURCE_DIR}
                           ${fast_float_SOURCE_DIR}/include ${dragonbox_SOURCE_DIR}/include)
target_link_libraries(tensorwire PRIVATE tensorwire_frames tensorwire_proto tensorwire_snappy tensorwire_yyjson tensorwire_zlib)

tensorwire_tune(-O3
  array/builder.cc base/number_text.cc base/text.cc base/varint.cc
  columns/column_builder.cc columns/feature_column.cc
  example/entries.cc example/example_encoder.cc example/example_parser.cc example/example_scanner.cc
  example/example_tape.cc example/name_order.cc example/name_table.cc example/tape_encoder.cc
  matrix/libsvm.cc matrix/line_reader.cc matrix/matrix_market.cc
  record/crc32c.cc record/deflate_codes.cc record/deflate_decoder.cc record/deflate_tables.cc
  record/frame.cc record/frame_reader.cc record/highway_hash.cc record/record_pump.cc
  record/stream_wrapper.cc
  stats/buckets.cc stats/distribution.cc stats/moments.cc stats/profiler.cc stats/summarizer.cc
  stats/value_counts.cc
  table/record_block.cc table/rounding.cc
  text/csv_printer.cc text/csv_reader.cc text/csv_scanner.cc text/json_columns.cc text/json_names.cc
  text/row_writer.cc text/text_value.cc)
tensorwire_tune(-Os
  columns/batch_encoder.cc matrix/matrix_rows.cc matrix/sparse_row.cc matrix/sparse_matrix.cc table/table_builder.cc
  pipeline/frame_collector.cc pipeline/pipeline.cc
  query/calculator.cc query/content_hash.cc query/editor.cc query/filter.cc query/operands.cc
  query/values.cc
  record/crc_tables.cc record/record_reader.cc row/row_checker.cc
  sparse/deserialize.cc sparse/serialize.cc sparse/slices.cc sparse/sparse_tensor.cc
  stats/record_faults.cc stats/summary.cc table/arrow_reader.cc table/arrow_values.cc
  tensor/content_form.cc tensor/tensor_reader.cc tensor/tensor_writer.cc
  text/csv_cell.cc text/json_lines.cc text/json_parser.cc text/json_reader.cc text/json_values.cc)
