# In the sources, and in an installed copy.
find_path(GRAPHCOMM_MANUAL docs/tutorial.md NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
  PATHS "${PROJECT_SOURCE_DIR}/.." "${GraphComm_DATA_DIR}/../doc/graphcomm")
find_program(GRAPHCOMM_PKG_CONFIG pkg-config)
cmake_path(GET GraphComm_LIBRARY_DIR PARENT_PATH prefix)
if(NOT GRAPHCOMM_MANUAL OR NOT GRAPHCOMM_PKG_CONFIG OR NOT GraphComm_LIBRARY_DIR MATCHES "/lib$")
  graphcomm_skip(all "it needs the manual, pkg-config, and a prefix with the folder lib")
  return()
endif()

set(pages collectives cxx exchanges graphalytics halos installing kernels neighbors settings streams
  tables tutorial two-sided)
graphcomm_find_fortran_bindings()
if(TARGET GraphComm::fortran AND "mpi_f08" IN_LIST fortran_bindings)
  list(APPEND pages fortran)
else()
  graphcomm_skip(fortran "it needs the fortran adapter and mpi_f08")
endif()
list(TRANSFORM pages PREPEND docs/)

graphcomm_launch_command(launcher 2 env "LD_PRELOAD=${graphcomm_preload}")
set(environment ${GRAPHCOMM_LAUNCHER_ENVIRONMENT} "MANUAL=${GRAPHCOMM_MANUAL}" "INSTALLED=${prefix}"
  "WRAPPER_mpicc=${MPI_C_COMPILER}" "WRAPPER_mpicxx=${MPI_CXX_COMPILER}"
  "WRAPPER_mpifort=${MPI_Fortran_COMPILER}")
math(EXPR timeout "120 * ${GRAPHCOMM_TIMEOUT_FACTOR}")
foreach(page README ${pages})
  cmake_path(GET page FILENAME name)
  add_test(NAME manual.${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/follow.sh" ${page}.md ${launcher})
  set_tests_properties(manual.${name} PROPERTIES LABELS manual TIMEOUT ${timeout}
    ENVIRONMENT "${environment}")
endforeach()
