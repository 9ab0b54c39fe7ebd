# A user's project. With TENSORWIRE_SOURCE it builds the library itself, and else finds it installed.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
if(TENSORWIRE_SOURCE)
  add_subdirectory(${TENSORWIRE_SOURCE} tensorwire EXCLUDE_FROM_ALL)
else()
  find_package(tensorwire 0.1 REQUIRED)
endif()

add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE tensorwire::tensorwire)
add_library(arrow_stream MODULE arrow_stream.cc)
target_link_libraries(arrow_stream PRIVATE tensorwire::tensorwire)

# The manual's examples, as they stand there. The README's has the function main.
foreach(page README.md docs/cpp.md)
  file(READ ${CMAKE_CURRENT_SOURCE_DIR}/../../../${page} text)
  string(REGEX MATCHALL "```cpp\n[^`]*```" blocks "${text}")
  string(REGEX REPLACE "```;?(```)?(cpp)?" "" code "${code}${blocks}")
endforeach()
file(WRITE ${CMAKE_BINARY_DIR}/readme.cc "${code}")
add_executable(readme ${CMAKE_BINARY_DIR}/readme.cc)
target_link_libraries(readme PRIVATE tensorwire::tensorwire)

if(OWN_PROTOBUF)
  add_executable(own_protobuf own_protobuf.cc)
  target_include_directories(own_protobuf PRIVATE ${OWN_PROTOBUF}/include)
  target_link_libraries(own_protobuf PRIVATE tensorwire::tensorwire ${OWN_PROTOBUF}/lib/libprotobuf.so)
endif()
