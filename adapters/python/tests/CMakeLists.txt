# Runs the tests of the Python package, with the launcher of an installed graphcomm's MPI.
cmake_minimum_required(VERSION 3.20)
project(GraphCommPythonTests C CXX)

set(GRAPHCOMM_PYTHON "" CACHE FILEPATH "A Python that has the packages in requirements.txt")
set(GRAPHCOMM_PYTHON_PATH "" CACHE PATH "Where the package graphcomm is installed")
set(GRAPHCOMM_PACKAGE_DIR "" CACHE PATH "What `make package` made, for the tests of the wheel")
cmake_path(SET sources NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")

find_package(GraphComm REQUIRED)
include("${sources}/c_tests/support/Tests.cmake")
enable_testing()

set(GRAPHCOMM_FAMILY python)
string(REPLACE " " "" family "${GraphComm_MPI}")
string(TOLOWER "${family}" family)
set(environment "PYTHONPATH=${GRAPHCOMM_PYTHON_PATH}" "MPI4PY_MPIABI=${family}"
  "PYTHONPYCACHEPREFIX=${sources}/build/pycache" OPENBLAS_NUM_THREADS=1)
set(python PROGRAM "${GRAPHCOMM_PYTHON}" ENVIRONMENT ${environment})
set(pytest -m pytest --quiet --capture=no "${PROJECT_SOURCE_DIR}")

add_test(NAME python.pytest.alone COMMAND env ${environment} "${GRAPHCOMM_PYTHON}" ${pytest})
set_tests_properties(python.pytest.alone PROPERTIES
  TIMEOUT 180 ENVIRONMENT "${GRAPHCOMM_LAUNCHER_ENVIRONMENT}")
graphcomm_test(pytest ${python} ARGS ${pytest} RANKS 3 TIMEOUT 180)
graphcomm_test(pytest ${python} ARGS ${pytest} RANKS 2 7 TRANSPORTS shared_node TIMEOUT 600 LONG)
graphcomm_test(without_extras ${python} ARGS "${PROJECT_SOURCE_DIR}/without_extras.py" RANKS 3)
graphcomm_test(one_rank_raises ${python} ARGS "${PROJECT_SOURCE_DIR}/one_rank_raises.py" RANKS 3
  FAILS_WITH "^KeyError: 'only on rank 1'")
graphcomm_test(example ${python} ARGS "${sources}/examples/python/payments.py" RANKS 3
  PRINTS "^6 accounts in 2 groups; cy has the highest score $")

# Ranks that wait take the cores from another test's Python, so two at once are slower than in turn.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES RUN_SERIAL ON)

if(GRAPHCOMM_LONG_TESTS)
  foreach(way wheel git)
    add_test(NAME python.install.${way} COMMAND bash "${PROJECT_SOURCE_DIR}/install.sh" ${way})
    set_tests_properties(python.install.${way} PROPERTIES LABELS long TIMEOUT 3600 RUN_SERIAL ON
      SKIP_RETURN_CODE 77 ENVIRONMENT "${GRAPHCOMM_LAUNCHER_ENVIRONMENT};SOURCES=${sources};\
PACKAGES=${GRAPHCOMM_PACKAGE_DIR};MPI_NAME=${GraphComm_MPI};MPICC=${MPI_C_COMPILER};\
LAUNCHER=${MPIEXEC_EXECUTABLE};PYTHON=${GRAPHCOMM_PYTHON}")
  endforeach()
endif()
