find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# It defines the table of NumPy's functions, which the others only declare.
set_source_files_properties(arrays.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(_core PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_compile_definitions(_core PRIVATE TENSORWIRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE tensorwire Python::NumPy)
if(LINUX)
  # So that its libraries cannot be confused with another module's copies of them.
  target_link_options(_core PRIVATE -Wl,--exclude-libs,ALL)
endif()
install(TARGETS _core LIBRARY DESTINATION tensorwire)
