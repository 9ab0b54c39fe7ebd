find_package(GTest QUIET)
if(NOT GTest_FOUND)
  set(sha256 81964fe578e9bd7c94dfdb09c8e4d6e6759e19967e397dbea48d1c10e45d0df2)
  tensorwire_fetch(googletest
    DEBIAN g/googletest/googletest_1.12.1.orig.tar.gz ${sha256}
    UPSTREAM https://github.com/google/googletest/archive/refs/tags/release-1.12.1.tar.gz ${sha256})
  set(INSTALL_GTEST OFF)
  set(BUILD_GMOCK OFF)
  add_subdirectory(${googletest_SOURCE_DIR} googletest EXCLUDE_FROM_ALL)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(core_tests ${sources})
# Optimising the tests themselves costs more time than it saves.
target_compile_options(core_tests PRIVATE -O0 -Wall -Wextra -Wno-missing-field-initializers)
target_compile_definitions(core_tests PRIVATE TENSORWIRE_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_precompile_headers(core_tests PRIVATE <gtest/gtest.h> <random>)
target_link_libraries(core_tests PRIVATE tensorwire tensorwire_proto tensorwire_snappy tensorwire_zlib
                      GTest::gtest_main)

include(GoogleTest)
gtest_discover_tests(core_tests DISCOVERY_TIMEOUT 60)

if(NOT TENSORWIRE_SANITIZE AND NOT TENSORWIRE_PYTHON AND NOT CMAKE_CROSSCOMPILING)
  set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
  add_test(NAME Package.Installs COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
  add_test(NAME Package.IsFoundAndLinkedByAnotherProject
    COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer
            ${CMAKE_CURRENT_BINARY_DIR}/consumer --build-generator ${CMAKE_GENERATOR}
            --build-options -DCMAKE_PREFIX_PATH=${prefix}
            --test-command consumer ${PROJECT_SOURCE_DIR}/examples/weather.tfrecord)
  add_test(NAME Package.ItsUserFailsOnADamagedFile
    COMMAND sh -c "head -c 1000 \"$1\" >cut; \"$0\" cut 2>&1; echo status $?"
            ${CMAKE_CURRENT_BINARY_DIR}/consumer/consumer ${PROJECT_SOURCE_DIR}/examples/weather.tfrecord)
  set_tests_properties(Package.ItsUserFailsOnADamagedFile PROPERTIES FIXTURES_REQUIRED linked
                       PASS_REGULAR_EXPRESSION "cut: record 8: truncated.*status 1")
  add_test(NAME Package.RunsTheReadmesExample COMMAND ${CMAKE_CURRENT_BINARY_DIR}/consumer/readme
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Package.RunsTheReadmesExample PROPERTIES FIXTURES_REQUIRED linked
                       PASS_REGULAR_EXPRESSION "^summit -4.4\n")
  set_tests_properties(Package.Installs PROPERTIES FIXTURES_SETUP installed)
  set_tests_properties(Package.IsFoundAndLinkedByAnotherProject PROPERTIES
                       FIXTURES_REQUIRED installed FIXTURES_SETUP linked
                       PASS_REGULAR_EXPRESSION "200 rows of 5 features")
endif()
