set(GRAPHCOMM_PYTHON "" CACHE FILEPATH "A Python that has NumPy, mpi4py, pandas, pyarrow and SciPy")
set(GRAPHCOMM_PYTHON_PATH "" CACHE PATH "Where the package graphcomm is installed")

add_library(python_halo_loop MODULE halo_loop.c)
target_link_libraries(python_halo_loop PRIVATE GraphComm::graphcomm)
if(NOT GRAPHCOMM_PYTHON)
  graphcomm_skip(all "GRAPHCOMM_PYTHON is not set")
  return()
endif()

string(REPLACE " " "" family "${GraphComm_MPI}")
string(TOLOWER "${family}" family)
set(environment "PYTHONPATH=${GRAPHCOMM_PYTHON_PATH}" "MPI4PY_MPIABI=${family}")

graphcomm_benchmark(halo PROGRAM "${GRAPHCOMM_PYTHON}" ENVIRONMENT ${environment}
  ARGS "${CMAKE_CURRENT_SOURCE_DIR}/halo.py" $<TARGET_FILE:python_halo_loop>)

add_test(NAME python.tables COMMAND "${GRAPHCOMM_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/tables.py"
  "${CMAKE_CURRENT_BINARY_DIR}" "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
set_tests_properties(python.tables PROPERTIES LABELS python TIMEOUT 1800 RUN_SERIAL ON
  ENVIRONMENT "${GRAPHCOMM_ALLOW_ROOT};HYDRA_BINDING=core;${environment}")
