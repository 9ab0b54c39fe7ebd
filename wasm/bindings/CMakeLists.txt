file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(tensorwire_module ${sources})
set_target_properties(tensorwire_module PROPERTIES OUTPUT_NAME tensorwire)
target_compile_options(tensorwire_module PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_link_libraries(tensorwire_module PRIVATE tensorwire embind)

# V8 allocates registers badly in the huge functions that inlining every lone call makes. Functions
# with like names have like code, which compresses better side by side.
set(passes --one-caller-inline-max-function-size=20,--reorder-functions-by-name)
option(TENSORWIRE_PROFILE "Keep function names in the module, for profilers" OFF)
if(NOT TENSORWIRE_PROFILE)
  string(APPEND passes ,--strip-debug)
endif()
target_link_options(tensorwire_module PRIVATE
  -O3 -flto -msimd128 --no-entry -Wno-version-check
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sWASM_ASYNC_COMPILATION=0
  --profiling-funcs -sBINARYEN_EXTRA_PASSES=${passes}
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=2MB
  -sINCOMING_MODULE_JS_API=wasmBinary,locateFile,printErr -sEXPORTED_RUNTIME_METHODS=HEAPU8)
