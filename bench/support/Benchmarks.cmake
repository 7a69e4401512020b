# Registers benchmarks with CTest, which runs them one at a time and can pick them by name.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../../c_tests/support/Launcher.cmake")

set(GRAPHCOMM_BENCH_CSV "${PROJECT_BINARY_DIR}/results.csv" CACHE FILEPATH "Where rows are appended")

# graphcomm_benchmark(<name> PROGRAM <target or file> [RANKS <count>] [ARGS <argument>...]
#                     [ENVIRONMENT <NAME=value>...] [TIMEOUT <seconds>])
#
# Adds <family>.<name>, on 2 ranks by default. MPI keeps its own defaults, as a user's would.
function(graphcomm_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROGRAM;RANKS;TIMEOUT" "ARGS;ENVIRONMENT")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_PROGRAM)
    message(FATAL_ERROR "graphcomm_benchmark(${name}) needs PROGRAM, and known keywords only")
  endif()
  if(NOT arg_RANKS)
    set(arg_RANKS 2)
  endif()
  if(NOT arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  graphcomm_launch_command(command ${arg_RANKS} "${arg_PROGRAM}"
    "GRAPHCOMM_BENCH_CSV=${GRAPHCOMM_BENCH_CSV}" ${arg_ENVIRONMENT})
  add_test(NAME ${GRAPHCOMM_FAMILY}.${name} COMMAND ${command} ${arg_ARGS})
  # Open MPI binds each rank to a core by default; MPICH has to be asked.
  set_tests_properties(${GRAPHCOMM_FAMILY}.${name} PROPERTIES
    LABELS ${GRAPHCOMM_FAMILY} TIMEOUT ${arg_TIMEOUT} SKIP_RETURN_CODE 77 RUN_SERIAL ON
    ENVIRONMENT "${GRAPHCOMM_ALLOW_ROOT};HYDRA_BINDING=core")
endfunction()
