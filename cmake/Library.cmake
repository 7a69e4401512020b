# Stages the library: the shared object, the forwarders, the linker script and the static archive.

set(cargo_archive "${GRAPHCOMM_CARGO_OUTPUT}/libgraphcomm.a")
graphcomm_cargo_library(graphcomm_cargo PACKAGE graphcomm LIBRARY graphcomm
  BYPRODUCTS "${cargo_archive}")

set(GRAPHCOMM_INCLUDES "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include")
configure_file(cmake/package/graphcomm_config.h.in include/graphcomm_config.h @ONLY)

# Gives C and C++ code of ours the same flags, whatever the enclosing project uses. The objects are
# linked by users' own compilers, so they hold no LTO bytecode and need no libstdc++.
function(graphcomm_compile_settings target)
  target_include_directories(${target} PRIVATE ${GRAPHCOMM_INCLUDES})
  target_link_libraries(${target} PRIVATE MPI::MPI_C)
  if(GRAPHCOMM_MPI_HEADER_DIR)
    target_include_directories(${target} SYSTEM PRIVATE "${GRAPHCOMM_MPI_HEADER_DIR}")
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-fno-lto>"
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-DOMPI_SKIP_MPICXX;-DMPICH_SKIP_MPICXX>")
  set_target_properties(${target} PROPERTIES C_STANDARD 11 CXX_STANDARD 11
    POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)
endfunction()

file(GLOB forwarders CONFIGURE_DEPENDS adapters/forwarders/*.c adapters/forwarders/*.cpp)
add_library(graphcomm_forwarder_objects OBJECT ${forwarders})
graphcomm_compile_settings(graphcomm_forwarder_objects)
set_target_properties(graphcomm_forwarder_objects PROPERTIES
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
add_library(graphcomm_forwarders STATIC $<TARGET_OBJECTS:graphcomm_forwarder_objects>)

add_library(graphcomm_mpi_guard OBJECT cmake/mpi_guard.c)
graphcomm_compile_settings(graphcomm_mpi_guard)
add_custom_command(OUTPUT "${GRAPHCOMM_STAGE}/${GRAPHCOMM_MPI_GUARD}"
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_OBJECTS:graphcomm_mpi_guard>
    "${GRAPHCOMM_STAGE}/${GRAPHCOMM_MPI_GUARD}"
  DEPENDS graphcomm_mpi_guard $<TARGET_OBJECTS:graphcomm_mpi_guard> VERBATIM)

file(CONFIGURE OUTPUT "${GRAPHCOMM_STAGE}/libgraphcomm.so" @ONLY CONTENT [[
/* GNU ld script. For dlopen and LD_PRELOAD, use @GRAPHCOMM_SONAME@. */
INPUT(@GRAPHCOMM_MPI_GUARD@)
GROUP(libgraphcomm_forwarders.a @GRAPHCOMM_SONAME@)
]])

# Only GNU ld has --force-group-allocation in every version.
find_program(GRAPHCOMM_GNU_LD NAMES ld.bfd ld REQUIRED)
set(prelinked "${PROJECT_BINARY_DIR}/graphcomm.o")
add_custom_command(OUTPUT "${prelinked}"
  COMMAND "${CMAKE_COMMAND}" -E env "NM=${CMAKE_NM}" "LD=${GRAPHCOMM_GNU_LD}"
    "OBJCOPY=${CMAKE_OBJCOPY}" sh "${PROJECT_SOURCE_DIR}/cmake/prelink.sh"
    "${GRAPHCOMM_STAGE}/${GRAPHCOMM_SONAME}" "${cargo_archive}" "${prelinked}"
  DEPENDS graphcomm_cargo "${cargo_archive}" cmake/prelink.sh VERBATIM)
add_library(graphcomm_archive STATIC "${prelinked}" $<TARGET_OBJECTS:graphcomm_forwarder_objects>)
set_target_properties(graphcomm_archive PROPERTIES OUTPUT_NAME graphcomm)
set_target_properties(graphcomm_archive graphcomm_forwarders PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY "$<1:${GRAPHCOMM_STAGE}>" DEBUG_POSTFIX "" LINKER_LANGUAGE C)

add_custom_target(graphcomm_staged ALL DEPENDS "${GRAPHCOMM_STAGE}/${GRAPHCOMM_MPI_GUARD}")
add_dependencies(graphcomm_staged graphcomm_cargo graphcomm_forwarders graphcomm_archive)

# MPI::MPI_C is seen only in this directory, and an enclosing project must be able to link it.
add_library(graphcomm_mpi INTERFACE)
target_link_libraries(graphcomm_mpi INTERFACE MPI::MPI_C)
set(GraphComm_MPI_TARGET graphcomm_mpi)
graphcomm_import_library(GLOBAL "${GRAPHCOMM_STAGE}" ${GRAPHCOMM_SONAME} ${GRAPHCOMM_MPI_GUARD}
  "${GRAPHCOMM_INCLUDES}")
add_dependencies(GraphComm::graphcomm graphcomm_staged)
add_dependencies(GraphComm::graphcomm_static graphcomm_staged)

graphcomm_mpi_flags(mpi_cflags mpi_libs)
graphcomm_pkg_config(graphcomm DESCRIPTION "${PROJECT_DESCRIPTION}"
  CFLAGS ${mpi_cflags} LIBS -lgraphcomm ${mpi_libs} LIBS_PRIVATE -lpthread -ldl -lrt -lm)
