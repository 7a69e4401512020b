# The binary part of the Python package: the library, once for each family of MPI.
cmake_minimum_required(VERSION 3.20)
project(GraphCommWheel C)
include(ExternalProject)

set(GRAPHCOMM_BUILDS "" CACHE STRING
  "Build directories of graphcomm to take the library from; empty compiles it for each MPI found")
cmake_path(SET sources NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
file(CONFIGURE OUTPUT empty.c CONTENT "typedef int nothing;\n")
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: graphcomm_*; local: *; };\n")

# Sets <variable> to "openmpi" or "mpich", or to nothing for a wrapper of neither family.
function(find_family variable mpicc)
  execute_process(COMMAND "${mpicc}" -E -dM -include mpi.h "${PROJECT_BINARY_DIR}/empty.c"
    OUTPUT_VARIABLE macros ERROR_QUIET)
  set(${variable} "" PARENT_SCOPE)
  if(macros MATCHES "#define OPEN_MPI ")
    set(${variable} openmpi PARENT_SCOPE)
  elseif(macros MATCHES "#define MPICH_(NAME|VERSION) ")
    set(${variable} mpich PARENT_SCOPE)
  endif()
endfunction()

# Links a build's archive to no MPI library: the symbols come from the one that mpi4py loads.
function(add_family family build)
  set(target graphcomm_for_${family})
  set(archive "${build}/lib/libgraphcomm.a")
  add_library(${target} MODULE "${PROJECT_BINARY_DIR}/empty.c")
  target_link_libraries(${target} PRIVATE
    -Wl,--whole-archive "${archive}" -Wl,--no-whole-archive pthread dl rt m)
  target_link_options(${target} PRIVATE
    LINKER:--gc-sections,-Bsymbolic-functions,--version-script=exports.map)
  install(TARGETS ${target} DESTINATION graphcomm/lib)
endfunction()

foreach(build IN LISTS GRAPHCOMM_BUILDS)
  load_cache("${build}" READ_WITH_PREFIX its_ MPI_C_COMPILER)
  find_family(family "${its_MPI_C_COMPILER}")
  add_family(${family} "${build}")
endforeach()

if(NOT GRAPHCOMM_BUILDS)
  set(wrappers mpicc mpicc.openmpi mpicc.mpich)
  if(DEFINED ENV{MPICC})
    set(wrappers "$ENV{MPICC}")
  endif()
  set(earlier "")
  foreach(mpicc IN LISTS wrappers)
    find_family(family "${mpicc}")
    if(NOT family OR TARGET ${family})
      continue()
    endif()
    set(build "${PROJECT_BINARY_DIR}/${family}")
    ExternalProject_Add(${family} SOURCE_DIR "${sources}" BINARY_DIR "${build}" DEPENDS ${earlier}
      CMAKE_ARGS "-DMPI_C_COMPILER=${mpicc}" -DGRAPHCOMM_ADAPTERS=OFF
        "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" "-DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}"
      BUILD_COMMAND "${sources}/tools/reuse-crates.sh" "${PROJECT_BINARY_DIR}/${earlier}/cargo" cargo
      COMMAND "${CMAKE_COMMAND}" --build . --target graphcomm_archive
      BUILD_BYPRODUCTS "${build}/lib/libgraphcomm.a" BUILD_ALWAYS ON INSTALL_COMMAND "")
    add_family(${family} "${build}")
    add_dependencies(graphcomm_for_${family} ${family})
    set(earlier ${family})
  endforeach()
  if(NOT earlier)
    message(FATAL_ERROR "graphcomm needs the compiler wrapper of Open MPI or MPICH, and tried: "
      "${wrappers}. Install an MPI with its headers, or set MPICC.")
  endif()
endif()

# An empty library under the name by which mpi4py's wheel asks for MPICH; _loader.py says why.
add_library(mpich_alias MODULE "${PROJECT_BINARY_DIR}/empty.c")
target_link_options(mpich_alias PRIVATE LINKER:-soname,libmpi.so.12)
install(TARGETS mpich_alias DESTINATION graphcomm/lib)
