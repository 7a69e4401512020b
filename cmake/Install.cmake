# Installs the library, its CMake package, the manual and the conformance suite.

include(CMakePackageConfigHelpers)

# Executable, or RPM's tools and ldd would not take it for a shared library.
install(PROGRAMS "${GRAPHCOMM_STAGE}/${GRAPHCOMM_SONAME}" TYPE LIB)
set(libraries ${GRAPHCOMM_MPI_GUARD} libgraphcomm.so libgraphcomm.a libgraphcomm_forwarders.a)
list(TRANSFORM libraries PREPEND "${GRAPHCOMM_STAGE}/")
install(FILES ${libraries} TYPE LIB)

install(DIRECTORY include/graphcomm TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/include/graphcomm_config.h"
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/graphcomm)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/GraphComm)
configure_package_config_file(cmake/package/GraphCommConfig.cmake.in package/GraphCommConfig.cmake
  INSTALL_DESTINATION ${package_dir}
  PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_DATADIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/GraphCommConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/package/GraphCommConfig.cmake"
  "${PROJECT_BINARY_DIR}/package/GraphCommConfigVersion.cmake"
  cmake/package/GraphCommMPI.cmake cmake/package/GraphCommTargets.cmake
  DESTINATION ${package_dir})

set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/graphcomm)
install(FILES CHANGELOG.md LICENSE-APACHE LICENSE-MIT README.md DESTINATION ${doc_dir} OPTIONAL)
install(DIRECTORY docs DESTINATION ${doc_dir} OPTIONAL)
# The manual links to the programs as they lie in the sources.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/doc")
foreach(folder apps examples)
  file(RELATIVE_PATH programs "${CMAKE_INSTALL_FULL_DATAROOTDIR}/doc/graphcomm"
    "${CMAKE_INSTALL_FULL_DATADIR}/graphcomm/${folder}")
  file(CREATE_LINK "${programs}" "${PROJECT_BINARY_DIR}/doc/${folder}" SYMBOLIC)
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/doc/" DESTINATION ${doc_dir})

# c_tests/install tests the packaging, and needs the sources.
install(DIRECTORY apps c_tests examples DESTINATION ${CMAKE_INSTALL_DATADIR}/graphcomm
  USE_SOURCE_PERMISSIONS OPTIONAL REGEX "/c_tests/install$" EXCLUDE)
