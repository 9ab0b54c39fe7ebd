file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(tensorwire_module ${sources})
set_target_properties(tensorwire_module PROPERTIES OUTPUT_NAME tensorwire)
target_compile_options(tensorwire_module PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_link_libraries(tensorwire_module PRIVATE tensorwire embind)
target_link_options(tensorwire_module PRIVATE
  -O3 -flto -msimd128 --no-entry -Wno-version-check
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sWASM_ASYNC_COMPILATION=0
  # V8 allocates registers badly in the huge functions that inlining every lone call makes.
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20 --profiling-funcs
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=2MB
  -sINCOMING_MODULE_JS_API=wasmBinary,locateFile,printErr -sEXPORTED_RUNTIME_METHODS=HEAPU8)

option(TENSORWIRE_PROFILE "Keep function names in the module, for profilers" OFF)
if(NOT TENSORWIRE_PROFILE)
  # Functions with like names have like code, which compresses better side by side.
  execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config BINARYEN_ROOT COMMAND_ERROR_IS_FATAL ANY
                  OUTPUT_VARIABLE binaryen OUTPUT_STRIP_TRAILING_WHITESPACE)
  add_custom_command(TARGET tensorwire_module POST_BUILD
    COMMAND ${binaryen}/bin/wasm-opt tensorwire.wasm -o tensorwire.wasm --enable-simd
            --enable-bulk-memory --enable-nontrapping-float-to-int --reorder-functions-by-name
            --strip-debug)
endif()
