# Installs the core for `find_package(tensorwire)`, as the target tensorwire::tensorwire.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tensorwire)
install(TARGETS tensorwire tensorwire_frames tensorwire_proto tensorwire_protobuf_lite tensorwire_snappy
        tensorwire_yyjson tensorwire_zlib EXPORT tensorwire)
install(EXPORT tensorwire NAMESPACE tensorwire:: FILE tensorwire-config.cmake
        DESTINATION ${package_dir})
install(DIRECTORY core/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tensorwire
        FILES_MATCHING PATTERN "*.h" PATTERN proto EXCLUDE)
write_basic_package_version_file(tensorwire-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tensorwire-config-version.cmake DESTINATION ${package_dir})
