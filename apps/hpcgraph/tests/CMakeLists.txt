graphcomm_program(analytics_against_serial SOURCES against_serial.cpp LINK analytics_algorithms)
graphcomm_test(against_serial PROGRAM analytics_against_serial RANKS 1 2 3 7
  ENVIRONMENT OMP_NUM_THREADS=1)
graphcomm_test(against_serial.threads PROGRAM analytics_against_serial RANKS 1 3
  ENVIRONMENT OMP_NUM_THREADS=2)

# analytics_script_test(<script> <ranks> <threads> [<argument>...]): the launch command comes last.
function(analytics_script_test script ranks threads)
  set(name hpcgraph.${script}.np${ranks}.threads${threads})
  graphcomm_launch_command(command ${ranks} analytics
    OMP_NUM_THREADS=${threads} "LD_PRELOAD=${graphcomm_preload}")
  add_test(NAME ${name} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" ${ARGN} ${command})
  math(EXPR timeout "60 * ${GRAPHCOMM_TIMEOUT_FACTOR}")
  set_tests_properties(${name} PROPERTIES LABELS hpcgraph TIMEOUT ${timeout} SKIP_RETURN_CODE 77
    ENVIRONMENT "${GRAPHCOMM_LAUNCHER_ENVIRONMENT}")
endfunction()

analytics_script_test(command_line 3 1)
foreach(ranks 1 2 3 7)
  foreach(threads 1 2)
    analytics_script_test(public_graphs ${ranks} ${threads} "${GRAPHCOMM_SHARED_DIR}/graphs")
  endforeach()
endforeach()
