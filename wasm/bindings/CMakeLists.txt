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
  -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=2MB
  -sINCOMING_MODULE_JS_API=wasmBinary,locateFile,printErr -sEXPORTED_RUNTIME_METHODS=HEAPU8)

option(TENSORWIRE_PROFILE "Keep function names in the module, for profilers" OFF)
if(TENSORWIRE_PROFILE)
  target_link_options(tensorwire_module PRIVATE --profiling-funcs)
endif()
