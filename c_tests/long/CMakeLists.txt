# Faults and scale, for `make test-long`.
if(NOT GRAPHCOMM_LONG_TESTS)
  return()
endif()

file(GLOB suite CONFIGURE_DEPENDS ../hpcgraph/suite/*.c)
graphcomm_program(long_suite SOURCES ${suite} ../hpcgraph/model.c OPENMP)
target_include_directories(long_suite PRIVATE "${GraphComm_INCLUDE_DIR}/graphcomm/hpcgraph")
target_compile_options(long_suite PRIVATE -O2)
foreach(program huge_exchange capped_build halo_traffic)
  graphcomm_program(long_${program} SOURCES ${program}.c ../hpcgraph/model.c OPENMP)
  target_compile_options(long_${program} PRIVATE -O2)
endforeach()

graphcomm_test(many_ranks PROGRAM long_suite RANKS 64 TRANSPORTS shared messages mixed
  ARGS exchanges faults random ENVIRONMENT OMP_NUM_THREADS=1 TIMEOUT 600 LONG)

graphcomm_test(leaks PROGRAM long_suite RANKS 2 TRANSPORTS shared messages ARGS leaks_at_length
  ENVIRONMENT OMP_NUM_THREADS=1 TIMEOUT 600 LONG)
graphcomm_program(long_object_leaks SOURCES object_leaks.c)
graphcomm_test(object_leaks PROGRAM long_object_leaks RANKS 2 TRANSPORTS shared messages
  TIMEOUT 600 LONG)

foreach(size over_4_gib over_int_max)
  graphcomm_test(${size} PROGRAM long_huge_exchange RANKS 2 TRANSPORTS shared messages ARGS ${size}
    TIMEOUT 1200 LONG)
endforeach()

# Each cap, in MiB, is reached at another point of the build.
foreach(mebibytes 16 48 80 104)
  graphcomm_test(memory_cap.${mebibytes} PROGRAM long_capped_build RANKS 2
    ARGS ${mebibytes} 4000000 4000000 FAILS_WITH "^Task [0-9]+ Error: .*(allocate|memory)" LONG)
endforeach()
graphcomm_test(memory_cap.ample PROGRAM long_capped_build RANKS 2 ARGS 2048 4000000 4000000 LONG)
# A graph of 2^32 + 6 vertices cannot fit under this cap: it must be refused, not cut to 32 bits.
graphcomm_test(ids_above_32_bits PROGRAM long_capped_build RANKS 1 2 ARGS 4096 4294967302 1
  FAILS_WITH "^Task [0-9]+ Error: .*capped\\.bin.*memory" LONG)

set(preload "${graphcomm_preload}")
if(GraphComm_MPI STREQUAL "MPICH")
  add_library(long_skip_disconnect MODULE skip_disconnect.c)
  string(APPEND preload ":$<TARGET_FILE:long_skip_disconnect>")
endif()

# long_script_test(<name> <script> <ranks> <program> <arguments of the program>...)
function(long_script_test name script ranks program)
  graphcomm_launch_command(command ${ranks} ${program}
    OMP_NUM_THREADS=1 "LD_PRELOAD=${preload}")
  add_test(NAME long.${name}
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${command} ${ARGN})
  set_tests_properties(long.${name} PROPERTIES LABELS long TIMEOUT 300 SKIP_RETURN_CODE 77
    RUN_SERIAL ON ENVIRONMENT "${GRAPHCOMM_LAUNCHER_ENVIRONMENT}")
endfunction()

long_script_test(killed_rank killed_rank.sh 3 long_halo_traffic kill)
long_script_test(three_hosts.paths three_hosts.sh 5 long_halo_traffic hosts)
long_script_test(three_hosts.suite three_hosts.sh 5 long_suite exchanges faults random large)
